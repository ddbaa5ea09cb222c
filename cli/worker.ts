// Runs the tasks that the pool sends, one at a time.
import { parentPort, workerData } from "node:worker_threads";
import { Lab } from "./core.ts";
import { type Finished, type Plan, runTask, type Work } from "./task.ts";

export interface Setup {
  compiledPlayground: WebAssembly.Module;
  experiment: string;
  data?: Uint8Array;
  plan: Plan;
}

/** A finished task, with its JSON in pieces. */
export type Sent = Omit<Finished, "writeJson"> & { json: Uint8Array[] };
export type Reply = { work: Work } | { finished: Sent | undefined };

const { experiment, data, plan } = workerData as Setup;
const lab = new Lab(experiment, data);
const reply = (message: Reply, moved: Uint8Array[] = []): void =>
  parentPort?.postMessage(
    message,
    moved.map((piece) => piece.buffer as ArrayBuffer),
  );

// An error is left uncaught: it ends the thread, and reaches the pool with its class.
parentPort?.on("message", async (task: number) => {
  const finished = await runTask(lab, task, plan, (work) => reply({ work }));
  const json: Uint8Array[] = [];
  if (plan.json) finished?.writeJson((piece) => json.push(piece));
  reply(
    { finished: finished && { task, analysis: finished.analysis, failure: finished.failure, json } },
    json,
  );
});
