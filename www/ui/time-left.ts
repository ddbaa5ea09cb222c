// How long some work has left, from its speed since it was last started.
import { html, nothing } from "lit";
import { duration } from "../engine/core.ts";

const MIN_SECONDS_TO_ESTIMATE = 2;
const MIN_SECONDS_TO_SHOW = 5;
const LONG_SECONDS = 3600;

const starts = new WeakMap<object, { time: number; fraction: number; pace: number }>();

/** Call it at every redraw, with no `fraction` while the work is at rest. Another `pace` starts a new estimate. */
export function timeLeft(work: object, fraction: number | undefined, pace = 1): unknown {
  const time = performance.now() / 1000;
  const start = starts.get(work);
  const isNew = fraction === undefined || !start || fraction < start.fraction || start.pace !== pace;
  if (isNew) {
    if (fraction === undefined) starts.delete(work);
    else starts.set(work, { time, fraction, pace });
    return nothing;
  }
  const left = ((time - start.time) * (1 - fraction)) / (fraction - start.fraction);
  if (time - start.time < MIN_SECONDS_TO_ESTIMATE || !(left >= MIN_SECONDS_TO_SHOW && left < Infinity))
    return nothing;
  return html`<small class="time-left ${left > LONG_SECONDS ? "long" : ""}">about ${duration(left)} left</small>`;
}
