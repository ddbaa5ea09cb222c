// The workers that every element on a page shares. They start when needed and stop with the last element.
import { workerScript } from "virtual:assets";
import type { Reply, Request, WorkerStatus } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";

const MAX_WORKERS = 8;
const START_TIMEOUT = 15_000;
/** One huge update cannot be interrupted. A worker that stays in an unwanted one this long is replaced. */
const CLOSE_TIMEOUT = 1000;

export interface Crash {
  message: string;
  /** What was being worked on, if that is known. */
  session?: number;
  job?: number;
  /** False on the main thread, whose instance cannot be replaced. */
  replaced: boolean;
}

export interface Listener {
  receive(reply: Reply): void;
  /** The slot has lost all that it held. */
  recover(slot: WorkerSlot, crash: Crash): void;
}

let scriptAddress: string | undefined;

/** One place in the pool: a worker, or the main thread where workers are forbidden. */
export class WorkerSlot {
  private worker?: Worker;
  private local?: Scheduler;
  /** Requests held back until the worker is known to have started. */
  private held?: Request[];
  private timeout?: ReturnType<typeof setTimeout>;
  private sessions = new Set<number>();
  /** Its last session, until the worker confirms the close, and all that has been sent since. */
  private closing?: { session: number; since: Request[] };

  constructor(private pool: Pool) {}

  send(request: Request): void {
    if (!this.worker && !this.local) this.start();
    if (this.held) this.held.push(request);
    else if (this.worker) this.post(this.worker, request);
    // Later, as with a worker: the sender must not get a reply before it has finished sending.
    else queueMicrotask(() => this.local?.receive(request));
  }

  stop(): void {
    clearTimeout(this.timeout);
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.local?.stop();
    this.worker = this.local = this.held = this.closing = undefined;
    this.sessions.clear();
  }

  private post(worker: Worker, request: Request): void {
    worker.postMessage(request);
    this.closing?.since.push(request);
    if (request.type === "open") this.sessions.add(request.session);
    if (request.type !== "close" || !this.sessions.delete(request.session) || this.sessions.size > 0) return;
    if (!this.closing) this.timeout = setTimeout(() => this.replace(), CLOSE_TIMEOUT);
    this.closing = { session: request.session, since: [] };
  }

  private closed(session: number): void {
    if (session !== this.closing?.session) return;
    clearTimeout(this.timeout);
    this.closing = undefined;
  }

  private replace(): void {
    const unread = this.closing?.since ?? [];
    this.stop();
    for (const request of unread) this.send(request);
  }

  private start(): void {
    this.held = [];
    try {
      scriptAddress ??= URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
      this.worker = new Worker(scriptAddress);
      this.worker.onmessage = ({ data }: MessageEvent<Reply | WorkerStatus>) => {
        if (data === "ready") this.release();
        else if (data === "unusable") this.fallBack();
        else if (data.type === "closed") this.closed(data.session);
        else this.receive(data);
      };
      this.worker.onerror = (event) => {
        event.preventDefault();
        if (this.held) this.fallBack();
        else this.crash({ message: event.message || "no reason given" });
      };
      this.worker.postMessage(this.pool.module);
      this.timeout = setTimeout(() => this.fallBack(), START_TIMEOUT);
    } catch {
      this.fallBack();
    }
  }

  private release(): void {
    const held = this.held ?? [];
    clearTimeout(this.timeout);
    this.held = undefined;
    for (const request of held) this.send(request);
  }

  private fallBack(): void {
    const held = this.held;
    this.stop();
    this.held = held;
    this.local = new Scheduler((reply) => this.receive(reply));
    this.pool.size = 1;
    this.release();
  }

  private receive(reply: Reply): void {
    if (reply.type === "crashed") this.crash(reply);
    else this.pool.listeners.get(reply.session)?.receive(reply);
  }

  private crash(cause: Omit<Crash, "replaced">): void {
    const replaced = !this.local;
    if (replaced) this.stop();
    for (const listener of [...this.pool.listeners.values()]) listener.recover(this, { ...cause, replaced });
  }
}

let shared: Pool | undefined;
let serial = 0;

export class Pool {
  readonly listeners = new Map<number, Listener>();
  size = Math.min(navigator.hardwareConcurrency || 2, MAX_WORKERS);
  private slots = Array.from({ length: this.size }, () => new WorkerSlot(this));
  private assigned = 0;

  private constructor(readonly module: WebAssembly.Module) {}

  static shared(module: WebAssembly.Module): Pool {
    shared ??= new Pool(module);
    return shared;
  }

  /** A number for a session or a job. */
  nextNumber(): number {
    return ++serial;
  }

  /** A slot for each task: costliest first, each to the least loaded. */
  assign(costs: number[]): WorkerSlot[] {
    const slots = this.slots.slice(0, this.size);
    // Start further along each time, so that elements with one run each do not all use one worker.
    slots.push(...slots.splice(0, this.assigned % slots.length));
    this.assigned += costs.length;
    const loads = slots.map(() => 0);
    const assigned: WorkerSlot[] = new Array(costs.length);
    for (const [task, cost] of [...costs.entries()].sort((a, b) => b[1] - a[1])) {
      const leastLoaded = loads.indexOf(Math.min(...loads));
      loads[leastLoaded] += Math.max(cost, 1);
      assigned[task] = slots[leastLoaded];
    }
    return assigned;
  }

  leave(session: number): void {
    this.listeners.delete(session);
    // An edit closes one session and opens the next at once, and keeps the workers.
    setTimeout(() => {
      if (this.listeners.size === 0) for (const slot of this.slots) slot.stop();
    });
  }
}
