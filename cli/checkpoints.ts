// A folder with the whole state of each task. Python reads and writes the same files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Lab, Run } from "./core.ts";
import { saveFile, stat } from "./files.ts";
import { cannot, isRefusal, Refusal } from "./refusal.ts";

const pathOf = (folder: string, task: number): string => join(folder, `task-${task}.checkpoint`);

/** From its checkpoint, if it has one. */
export function resumed(lab: Lab, task: number, folder?: string): Run {
  if (folder === undefined || !stat(pathOf(folder, task))) return lab.start(task);
  const path = pathOf(folder, task);
  try {
    return lab.restore(task, readFileSync(path));
  } catch (error) {
    if (isRefusal(error)) throw new Refusal(`${path}: ${error.message}; remove it, or choose another folder`);
    throw error instanceof WebAssembly.RuntimeError ? error : cannot(`read ${path}`, error);
  }
}

/** Before any training, so that another experiment's folder is never written to. Returns how many it holds. */
export function checkFolder(lab: Lab, folder: string): number {
  const tasks = readdirSync(folder).flatMap((name) => /^task-(\d{1,9})\.checkpoint$/.exec(name)?.[1] ?? []);
  for (const task of tasks) resumed(lab, Number(task), folder).free();
  return tasks.length;
}

export function saveCheckpoint(folder: string, task: number, run: Run): void {
  saveFile(pathOf(folder, task), (sink) => sink(run.checkpoint()));
}
