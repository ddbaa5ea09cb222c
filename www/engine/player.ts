// The moment on show, and the pace at which it moves.
import type { Session } from "./session.ts";

/** At speed 1, an experiment takes this long if the machine can keep up. */
const PLAY_SECONDS = 10;
/** No run is sent more than this much work ahead of the slowest, so that curves grow side by side. */
const LEAD_SECONDS = 0.4;
/** What a slow machine does in a second. Waiting for the measured pace to build up would idle the workers. */
const MIN_OPERATIONS_PER_SECOND = 1e9;

export class Player {
  playing = false;
  /** Whether the machine, not the pace, limits training. */
  saturated = false;
  /** The update that the user is at, or is waiting for. */
  private cursor = 0;
  /** Whether the cursor moves with the fastest run, as it does while the others catch up after a pause. */
  private followsFastest = false;
  private needsEnd = false;
  /** False until it has been played or moved. */
  private started = false;
  private updatesPerSecond = 0;
  private last = { time: performance.now(), reached: 0 };

  constructor(private session: Session) {}

  get position(): number {
    return Math.floor(this.cursor);
  }

  /** The update that a link to this moment opens on, if there is one. */
  get pausedAt(): number | undefined {
    return this.started && !this.playing ? this.position : undefined;
  }

  /** The update that the panels show. */
  get shown(): number {
    return Math.max(0, Math.min(this.position, this.session.slowest));
  }

  /** Whether the runs are still on their way to the cursor, so that their latest state is the one to show. */
  get showsLatest(): boolean {
    return !this.session.finished && this.position >= this.session.slowest && (this.playing || this.waiting);
  }

  get waiting(): boolean {
    return this.session.slowest < this.position;
  }

  get atEnd(): boolean {
    return this.session.finished && this.position >= this.session.about.updates;
  }

  get busy(): boolean {
    return (
      !this.session.halted && (this.playing || this.waiting || (this.needsEnd && !this.session.finished))
    );
  }

  play(): void {
    this.playing = this.started = true;
    this.followsFastest = false;
    this.last.time = performance.now();
  }

  pause(): void {
    this.followsFastest ||= this.showsLatest && !this.needsEnd;
    this.playing = false;
    this.followFastest();
  }

  seek(update: number): void {
    this.started = true;
    this.playing = this.followsFastest = false;
    this.cursor = Math.min(Math.max(Math.round(update) || 0, 0), this.session.about.updates);
  }

  /** Trains to the end, wherever the cursor is. */
  finish(): void {
    this.needsEnd = true;
  }

  tick(speed: number): void {
    const { session } = this;
    const { updates } = session.about;
    const reached = Math.max(session.slowest, 0);
    const time = performance.now();
    const seconds = Math.min(Math.max(time - this.last.time, 1) / 1000, 1);
    const rate = Math.max(reached - this.last.reached, 0) / seconds;
    this.updatesPerSecond += (rate - this.updatesPerSecond) * Math.min(seconds / LEAD_SECONDS, 1);
    this.last = { time, reached };

    const pace = Math.max(this.updatesPerSecond, MIN_OPERATIONS_PER_SECOND / session.updateCost);
    const limit = Math.min(reached + 2 + Math.ceil(pace * LEAD_SECONDS), updates);
    this.saturated = this.position > limit;
    if (this.playing) {
      const paced = this.cursor + Math.max(updates / PLAY_SECONDS, 1) * speed * seconds;
      this.saturated = paced > limit && reached < updates;
      this.cursor = Math.max(this.cursor, Math.min(paced, limit));
    }
    this.followFastest();
    if (this.atEnd || session.halted) this.playing = false;
    session.train(Math.min(this.needsEnd ? updates : this.position, limit));
  }

  private followFastest(): void {
    if (this.followsFastest) this.cursor = this.session.fastest;
  }
}
