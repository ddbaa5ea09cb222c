// One run and repeat, from start to result. The main thread and the workers share this code.
import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Lab, Progress } from "./core.ts";

const REPORT_EVERY_MS = 200;

/** What is wanted of a task besides its trace. */
export type Detail = "trace" | "result" | "analysis";

export type Report = (progress: Progress) => void;

/** Returns the task's entry of `results` as JSON, or nothing if only the trace is wanted. */
export async function runTask(lab: Lab, task: number, detail: Detail, report: Report): Promise<string> {
  const { updates } = lab.task(task);
  const run = lab.start(task);
  let due = performance.now() + REPORT_EVERY_MS;
  while (!run.advance(updates)) {
    if (performance.now() < due) continue;
    report(run.progress());
    await yieldToEvents();
    due = performance.now() + REPORT_EVERY_MS;
  }
  report(run.progress());

  const job = detail === "trace" ? undefined : run.result(detail === "analysis");
  run.free();
  while (job?.advance() === false);
  const text = job?.text() ?? "";
  job?.free();
  return text;
}
