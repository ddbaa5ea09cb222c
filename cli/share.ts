// An experiment as a link, or as a page of its own.
import { readFileSync } from "node:fs";
import { offlinePage } from "../www/offline.ts";
import { isOwnLesson } from "../www/state/lesson-name.ts";
import { Lab, link, open, packaged } from "./core.ts";
import { Refusal } from "./refusal.ts";
import { USUAL_PORT } from "./serve.ts";
import { lessonOf, load, portable, type Source } from "./source.ts";

/** Refuses here what the reader's page would refuse. */
function checked(source: Source, tell?: (note: string) => void): Source {
  if (source.data || !source.opened.needs) {
    const lab = new Lab(source.opened.experiment, source.data);
    for (const note of lab.about().data.notes) tell?.(note);
    lab.free();
  }
  return portable(source);
}

export function pageAddress(base: string): string {
  // As a URL, localhost:8080 has the scheme "localhost".
  const address = /^[\w.-]+:\d+(\/|$)/.test(base) ? `http://${base}` : base;
  if (URL.canParse(address) && new URL(address).href.includes("://"))
    return new URL(address).href.split("#")[0];
  throw new Refusal(`the base "${base}" must be a URL, such as https://example.org/playground/`);
}

/** `tell` is given what was read and set aside. */
export function linkTo(
  source: Source,
  base = `http://localhost:${USUAL_PORT}/`,
  tell?: (note: string) => void,
): { url: string; byHash: boolean } {
  const address = pageAddress(base);
  const { opened } = checked(source, tell);
  return { url: `${address}#${link(opened.experiment, opened.view)}`, byHash: opened.needs?.kind === "hash" };
}

export function titleOf({ opened }: Source): string {
  return opened.title || lessonOf(opened.view)?.title || "";
}

/** What a page must carry for this experiment, and for the others of a user's lesson. */
export function carriedData(source: Source): Map<string, Uint8Array> {
  const { view } = source.opened;
  const others = isOwnLesson(view.lesson) ? (lessonOf(view)?.experiments ?? []) : [];
  const texts = others.map(({ experiment }) => JSON.stringify(experiment));
  const bundled = texts.filter((text) => open(text).needs?.kind === "bundled").map((text) => load(text));
  const all = [source, ...bundled, ...(source.others ?? [])];
  return new Map(all.flatMap(({ opened: { needs }, data }) => (needs && data ? [[needs.name, data]] : [])));
}

export function pageOf(given: Source, tell?: (note: string) => void): Promise<string> {
  const source = checked(given, tell);
  const { experiment, view } = source.opened;
  const scripts = [...(isOwnLesson(view.lesson) ? ["data/lesson-text.js"] : []), "cd-playground.js"];
  return offlinePage({
    scripts: scripts.map((name) => readFileSync(packaged(`dist/${name}`), "utf8")),
    experiment,
    view,
    title: titleOf(source),
    data: carriedData(source),
  });
}
