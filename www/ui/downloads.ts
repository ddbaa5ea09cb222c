// Files that the user takes away.
import { standaloneScript } from "../engine/assets.ts";
import { drawSheet, exportModel, type Panel, sheetSvg, type View } from "../engine/core.ts";
import { offlinePage } from "../offline.ts";
import { findLesson } from "../state/lessons.ts";
import type { Store, Study } from "../state/store.ts";

function studyOf(store: Store): Study {
  if (!store.study) throw new Error("No experiment is open.");
  return store.study;
}

export function titleOf(store: Store): string {
  return store.study?.opened.title || findLesson(store.view.lesson)?.title || "Experiment";
}

function save(store: Store, ending: string, content: BlobPart, type: string): void {
  const stem =
    titleOf(store)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "experiment";
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: stem + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** All of a panel's figures on one sheet, on white. */
export async function savePanel(store: Store, panel: Panel, format: "svg" | "png"): Promise<void> {
  const { cache, about } = studyOf(store);
  const cells = cache.columns(panel);
  const figures = cells.flatMap(({ column, figures = [] }) => {
    const owner = typeof column === "number" ? `${about.runs[column]}: ` : "";
    return figures.map((figure) => ({ ...figure, title: owner + figure.title }));
  });
  if (figures.length === 0) throw new Error(`${panel.title} has not been computed yet.`);
  const alone = figures.length === 1;
  const surface = { width: alone ? 720 : 340, height: alone ? 400 : 230, ratio: 2, dark: false };
  const columns = figures.length === 4 ? 2 : 3;
  if (format === "svg") {
    save(store, `-${panel.id}.svg`, sheetSvg(figures, columns, surface), "image/svg+xml");
    return;
  }
  const canvas = document.createElement("canvas");
  drawSheet(canvas, figures, columns, surface);
  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!image) throw new Error("This browser cannot make so large an image. Save it as SVG.");
  save(store, `-${panel.id}.png`, image, "image/png");
}

export function saveTraces(store: Store): void {
  save(store, "-traces.csv", studyOf(store).session.results.csv(), "text/csv");
}

export function saveExperiment(store: Store): void {
  save(store, ".json", studyOf(store).opened.experiment, "application/json");
}

export async function saveModel(store: Store, run: number): Promise<void> {
  const { session } = studyOf(store);
  const result = await session.result(session.taskOf(store.focus.variant, run, store.focus.repeat));
  save(store, `-run-${run + 1}.npz`, exportModel(result).slice(), "application/zip");
}

export async function savePage(store: Store, home: string, view: View = store.view): Promise<void> {
  const { opened, data } = studyOf(store);
  const page = await offlinePage({
    script: standaloneScript(),
    experiment: opened.experiment,
    view,
    title: titleOf(store),
    data: opened.needs && data && { name: opened.needs.name, bytes: data },
    home: /^https?:/.test(home) ? home : undefined,
  });
  save(store, ".html", page, "text/html");
}
