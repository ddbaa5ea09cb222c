// An experiment as a link, or as a page of its own.
import { readFileSync } from "node:fs";
import { offlinePage } from "../www/offline.ts";
import { Lab, link, packaged } from "./core.ts";
import { Refusal } from "./refusal.ts";
import { USUAL_PORT } from "./serve.ts";
import { portable, type Source } from "./source.ts";

/** Refuses here what the reader's page would refuse. */
function checked(source: Source, tell?: (note: string) => void): Source {
  if (source.data || !source.opened.needs) {
    const lab = new Lab(source.opened.experiment, source.data);
    for (const note of lab.about().data.notes) tell?.(note);
    lab.free();
  }
  return portable(source);
}

function pageAddress(base: string): string {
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

export function pageOf(source: Source, tell?: (note: string) => void): Promise<string> {
  const { opened, data } = checked(source, tell);
  return offlinePage({
    script: readFileSync(packaged("dist/cd-playground.js"), "utf8"),
    experiment: opened.experiment,
    view: opened.view,
    title: opened.title,
    data: data && opened.needs && { name: opened.needs.name, bytes: data },
  });
}
