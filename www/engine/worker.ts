// A worker's entry. Its first message is the compiled module; the rest are requests.
import { initSync } from "./core.ts";
import type { Request, WorkerStatus } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";

const report = (notice: WorkerStatus): void => self.postMessage(notice);

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  const scheduler = new Scheduler((reply) => self.postMessage(reply));
  self.onmessage = ({ data }: MessageEvent<Request>) => {
    scheduler.receive(data);
    if (data.type === "close") report({ type: "closed", session: data.session });
  };
  report("ready");
};
self.onmessageerror = () => report("unusable");
