// Progress and the time left, from the speed so far.
import { duration, type Lab } from "./core.ts";
import type { Work } from "./task.ts";
import { showStatus, tell } from "./terminal.ts";

const REDRAW_MS = 200;
/** Until the engine has optimised the code, the speed says little. */
const MIN_SECONDS_TO_ESTIMATE = 1.5;
const LONG_SECONDS = 3600;

/** The training of all tasks, or their analysis. */
class Phase {
  private readonly total: number;
  private done = 0;
  private seconds = 0;
  private running = new Map<number, number>();
  ended = 0;

  constructor(private weights: number[]) {
    this.total = weights.reduce((sum, weight) => sum + weight, 0);
  }

  add({ task, fraction, seconds, hasEnded }: Work): void {
    this.done += this.weights[task] * (fraction - (this.running.get(task) ?? 0));
    this.seconds += seconds;
    this.running.set(task, fraction);
    if (!hasEnded) return;
    this.running.delete(task);
    this.ended++;
  }

  get percent(): number {
    return Math.floor((100 * this.done) / this.total);
  }

  /** On one thread. Nothing, until there is a speed to go by. */
  get secondsLeft(): number | undefined {
    return this.done > 0 ? (this.seconds * (this.total - this.done)) / this.done : undefined;
  }
}

/** Shows progress on a terminal, and warns anywhere of work that will take hours. */
export function meter(lab: Lab, threads: number, analyses: boolean): (work: Work) => void {
  const { tasks } = lab.about();
  const costs = Array.from({ length: tasks }, (_, task) => lab.task(task).cost + 1);
  const phases = { training: new Phase(costs), analysis: new Phase(costs.map(() => 1)) };
  const { training, analysis } = phases;
  const start = performance.now();
  let due = start + REDRAW_MS;
  let hasWarned = false;
  return (work) => {
    phases[work.phase].add(work);
    const now = performance.now();
    if (now < due) return;
    due = now + REDRAW_MS;

    const unfinished = tasks - (analyses ? analysis : training).ended;
    const known = (training.secondsLeft ?? 0) + (analysis.secondsLeft ?? 0);
    const left =
      now - start > 1000 * MIN_SECONDS_TO_ESTIMATE ? known / Math.min(threads, unfinished || 1) : 0;
    const bound = analyses && analysis.secondsLeft === undefined ? "at least" : "about";
    if (left > LONG_SECONDS && !hasWarned) {
      hasWarned = true;
      tell(`Warning: this will take ${bound} ${duration(left)}. Ctrl-C stops it, and keeps what is done.`);
    }
    const parts = [
      `Training ${training.percent}%`,
      analyses && `analysis ${analysis.percent}%`,
      `${tasks - unfinished} of ${tasks} runs ended`,
      left > 0 && `${bound} ${duration(left)} left`,
    ];
    showStatus(parts.filter(Boolean).join(", "));
  };
}
