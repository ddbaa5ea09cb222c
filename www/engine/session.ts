// One experiment in training: its runs on the pool's seats, and their gathered results.
import { type About, type Lab, Results } from "./core.ts";
import type { Crash, Listener, Pool, Seat } from "./pool.ts";
import type { Answer, Question, Reply } from "./protocol.ts";

const MOST_CRASHES = 3;

export interface Source {
  experiment: string;
  data?: Uint8Array;
}

export interface Observer {
  changed(): void;
  notify(message: string): void;
  failed(message: string): void;
}

/** Exactly one of `answered` and `refused` is called, unless the question is cancelled. */
export interface Asker {
  answered(answer: Answer): void;
  refused(message: string): void;
  working?(fraction: number): void;
}

interface TaskState {
  seat: Seat;
  /** -1 until the first report. */
  update: number;
  ended: boolean;
  divergedAt?: number;
}

export class Session implements Listener {
  readonly about: About;
  readonly results: Results;
  readonly tasks: TaskState[];
  /** Rough operations to move every task on by one update. */
  readonly updateCost: number;
  /** Rises with every report. */
  version = 0;
  halted = false;
  private id: number;
  private seats: Set<Seat>;
  private until = 0;
  private crashes = 0;
  private jobs = new Map<number, { seat: Seat; asker: Asker; question: Question; held: boolean }>();

  constructor(
    private pool: Pool,
    lab: Lab,
    private source: Source,
    private observer: Observer,
  ) {
    this.about = lab.about();
    this.results = new Results(lab);
    const costs = Array.from({ length: this.about.tasks }, (_, task) => lab.task(task).cost);
    this.updateCost = costs.reduce((sum, cost) => sum + cost, 1) / Math.max(this.about.updates, 1);
    this.tasks = pool.deal(costs).map((seat) => ({ seat, update: -1, ended: false }));
    this.seats = new Set(this.tasks.map(({ seat }) => seat));
    this.id = pool.nextNumber();
    pool.listeners.set(this.id, this);
    for (const seat of this.seats) this.open(seat);
  }

  get finished(): boolean {
    return this.tasks.every((task) => task.ended);
  }

  /** The update that every run still going has reached. */
  get slowest(): number {
    return this.tasks.reduce(
      (least, task) => (task.ended ? least : Math.min(least, task.update)),
      this.about.updates,
    );
  }

  get fastest(): number {
    return this.tasks.reduce((most, task) => Math.max(most, task.update), 0);
  }

  taskOf(variant: number, run: number, repeat: number): number {
    return (variant * this.about.runs.length + run) * this.about.repeats + repeat;
  }

  train(until: number): void {
    if (until === this.until || this.halted) return;
    this.until = until;
    for (const seat of this.seats) seat.send({ type: "train", session: this.id, until });
  }

  /** Returns a function that cancels the question. */
  ask(question: Question, asker: Asker): () => void {
    const job = this.pool.nextNumber();
    const { seat } = this.tasks["task" in question ? question.task : 0];
    this.jobs.set(job, { seat, asker, question, held: false });
    seat.send({ type: "ask", session: this.id, job, question });
    return () => {
      if (this.jobs.delete(job)) seat.send({ type: "cancel", session: this.id, job });
    };
  }

  /** A run's entry in the command line's results, as far as it has trained. */
  result(task: number): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.halted) throw new Error("Training has stopped.");
      const refused = (message: string) => reject(new Error(message));
      this.ask({ about: "result", task }, { answered: ({ text }) => resolve(text), refused });
    });
  }

  close(): void {
    this.halt("The experiment has changed.");
    this.results.free();
  }

  hear(reply: Reply): void {
    if (reply.type === "progress") {
      for (const progress of reply.progress) {
        this.results.add(progress);
        const { update, status, diverged_at: divergedAt } = progress;
        Object.assign(this.tasks[progress.task], { update, divergedAt, ended: status !== "running" });
      }
      this.version++;
      this.askAgain();
    } else if (reply.job !== undefined) {
      const asker = this.jobs.get(reply.job)?.asker;
      if (reply.type === "working") asker?.working?.(reply.fraction);
      else this.jobs.delete(reply.job);
      if (reply.type === "answer") asker?.answered(reply.answer);
      if (reply.type === "refused") asker?.refused(reply.message);
    } else if (reply.type === "refused") {
      this.fail(reply.message);
    }
    this.observer.changed();
  }

  recover(seat: Seat, crash: Crash): void {
    if (!this.seats.has(seat)) return;
    const blamed = (crash.session ?? this.id) === this.id;
    if (!crash.replaced || (blamed && ++this.crashes > MOST_CRASHES)) {
      const remedy = crash.replaced ? "Try a smaller experiment." : "Reload the page to start again.";
      this.fail(`Training stopped because the engine failed (${crash.message}). ${remedy}`);
      return;
    }
    for (const [id, job] of this.jobs) {
      job.held ||= job.seat === seat;
      if (id !== crash.job) continue;
      this.jobs.delete(id);
      job.asker.refused(`The engine failed while working this out (${crash.message}).`);
    }
    for (const task of this.tasks) if (task.seat === seat) Object.assign(task, { update: -1, ended: false });
    this.open(seat);
    this.observer.notify(
      `A worker stopped (${crash.message}). Another is replaying its runs; the results are the same.`,
    );
    this.observer.changed();
  }

  /** Repeats the questions that a crash lost, once their seat has replayed its runs. */
  private askAgain(): void {
    for (const [id, job] of this.jobs) {
      const behind = (task: TaskState) => task.seat === job.seat && !task.ended && task.update < this.until;
      if (!job.held || this.tasks.some(behind)) continue;
      job.held = false;
      job.seat.send({ type: "ask", session: this.id, job: id, question: job.question });
    }
  }

  private open(seat: Seat): void {
    const tasks = [...this.tasks.keys()].filter((task) => this.tasks[task].seat === seat);
    seat.send({ type: "open", session: this.id, ...this.source, tasks });
    seat.send({ type: "train", session: this.id, until: this.until });
  }

  private fail(message: string): void {
    this.halt(message);
    this.observer.failed(message);
  }

  private halt(reason: string): void {
    if (this.halted) return;
    this.halted = true;
    for (const seat of this.seats) seat.send({ type: "close", session: this.id });
    this.pool.leave(this.id);
    for (const { asker } of this.jobs.values()) asker.refused(reason);
    this.jobs.clear();
  }
}
