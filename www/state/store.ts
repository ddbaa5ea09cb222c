// What one playground holds: the experiment, its training and what is on show.
// A change is checked in full before anything is replaced, so a refusal loses nothing.
import { findData, loadCore } from "../engine/assets.ts";
import type { Panel, Section, View } from "../engine/core.ts";
import {
  type About,
  type Edit,
  edit,
  form,
  Lab,
  link,
  messageOf,
  type Opened,
  open,
} from "../engine/core.ts";
import { Player } from "../engine/player.ts";
import { Pool } from "../engine/pool.ts";
import { Session } from "../engine/session.ts";
import { FigureCache, type Focus } from "./figures.ts";
import { lessonExperiment, lessonNamedBy } from "./lessons.ts";

/** Milliseconds between frames: usually, and when training needs every core. */
const TICK = 30;
const SATURATED_TICK = 100;

/** An experiment that has passed every check, and its training. */
export interface Study {
  opened: Opened;
  data?: Uint8Array;
  about: About;
  sections: Section[];
  session: Session;
  player: Player;
  cache: FigureCache;
}

export interface StoreOwner {
  redraw(): void;
  /** The experiment or the view has changed; `undoable` if Back should return to the last. */
  moved(undoable: boolean): void;
  emit(name: "cd-progress" | "cd-results" | "cd-error", detail: object): void;
  autoplay(): boolean;
  /** Where the data sets are, if the script has no address of its own. */
  dataHome(): string | undefined;
}

interface Start {
  at?: number;
  playing: boolean;
}

export class Store {
  study?: Study;
  view: View = {};
  readonly focus: Focus = { variant: 0, repeat: 0, run: 0 };
  speed = 1;
  loading = false;
  /** Whether this browser could start the engine. */
  started = false;
  /** `path` names the control that caused it. */
  problem?: { message: string; path?: string };
  notice = "";
  /** An experiment that waits for the user to choose its data file. */
  waiting?: { opened: Opened; view: View };
  /** When set, the only panel that is kept up to date. */
  onlyPanel?: () => Panel | undefined;
  /** The ids of panels that are scrolled away. */
  readonly outOfView = new Set<string>();
  private suspended = false;
  private closed = false;
  private changes: Promise<unknown> = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;
  private announced = { update: -1, results: false };

  constructor(private owner: StoreOwner) {}

  get panels(): Panel[] {
    const { panels } = this.view;
    const all = this.study?.about.panels ?? [];
    const chosen = [...new Set(panels)].flatMap((id) => all.find((panel) => panel.id === id) ?? []);
    // A list made for another model may name nothing that this one has.
    return chosen.length > 0 || panels?.length === 0 ? chosen : all.filter((panel) => panel.shown);
  }

  /** Known once every run has ended. */
  get fingerprint(): string | undefined {
    return this.study?.session.finished ? this.study.session.results.fingerprint() : undefined;
  }

  /** Resolves when the changes asked for so far have been made or refused. */
  get settled(): Promise<unknown> {
    return this.changes;
  }

  optionsOf(panel: Panel): Record<string, string> {
    const given = panel.options.map(({ path }) => [path, this.view.options?.[`${panel.id}.${path}`]]);
    return Object.fromEntries(given.filter(([, value]) => value !== undefined));
  }

  fragment(view: View = this.view): string {
    return this.study ? link(this.study.opened.experiment, view) : "";
  }

  /** Opens JSON, a link or a lesson's name. Resolves to the refusal, if there is one. */
  open(text: string, overrides: View = {}, edits: Edit[] = []): Promise<string | undefined> {
    if (!this.started) this.view = { lesson: lessonNamedBy(text) ?? overrides.lesson };
    return this.change(undefined, async () => {
      const lesson = lessonExperiment(text);
      let opened = open(lesson?.experiment ?? text);
      const view = { ...(lesson?.view ?? opened.view), ...overrides };
      if (edits.length > 0) opened = open(edit(opened.experiment, JSON.stringify(edits)));
      await this.adopt(opened, view, () => ({ at: view.at, playing: !view.at && this.owner.autoplay() }));
    });
  }

  /** `edits` may be JSON. Resolves to the refusal, if there is one. */
  edit(
    edits: Edit[] | string,
    { path, at }: { path?: string; at?: number } = {},
  ): Promise<string | undefined> {
    return this.change(path, async () => {
      if (!this.study) return;
      const { opened: before, player } = this.study;
      const opened = open(edit(before.experiment, typeof edits === "string" ? edits : JSON.stringify(edits)));
      if (opened.experiment === before.experiment) return;
      await this.adopt(opened, { ...this.view, at: undefined, fingerprint: undefined }, () => {
        if (opened.hash === before.hash) return { at: player.position, playing: player.playing };
        // A user who has paused on a moment sees the change at that moment.
        const playing = player.playing || player.atEnd;
        return {
          at: at ?? (playing || before.needs?.name !== opened.needs?.name ? 0 : player.position),
          playing,
        };
      });
    });
  }

  setView(change: View): void {
    this.view = { ...this.view, ...change };
    this.owner.moved(false);
    this.wake();
  }

  play(): void {
    if (this.study?.player.atEnd || this.study?.session.halted) this.reset(true);
    else this.withPlayer((player) => player.play());
  }

  withPlayer(action: (player: Player) => void): void {
    if (this.study) action(this.study.player);
    this.wake();
  }

  reset(playing = false): Promise<unknown> {
    return this.change(undefined, async () => {
      if (this.study)
        await this.adopt(this.study.opened, { ...this.view, at: undefined }, () => ({ playing }), true);
    });
  }

  report(error: unknown, path?: string): string {
    const message = messageOf(error);
    this.problem = { message, path };
    this.owner.emit("cd-error", { message });
    this.wake();
    return message;
  }

  /** Out of view, nothing is trained or drawn. */
  suspend(suspended: boolean): void {
    this.suspended = suspended;
    this.wake();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    this.study?.session.close();
    this.study = undefined;
  }

  /** Redraws now, and sees to training and figures soon. */
  wake(): void {
    this.owner.redraw();
    this.schedule(0);
  }

  private schedule(delay: number): void {
    if (!this.closed) this.timer ??= setTimeout(() => this.tick(), delay);
  }

  private tick(): void {
    this.timer = undefined;
    if (!this.study) return;
    const { session, player, cache } = this.study;
    if (this.suspended) {
      session.train(0);
      return;
    }
    player.tick(this.speed);
    const only = this.onlyPanel?.();
    cache.refresh(only ? [only] : this.panels, (panel) => this.optionsOf(panel), this.outOfView);
    if (player.busy || cache.busy) this.schedule(player.saturated ? SATURATED_TICK : TICK);
    this.owner.redraw();
    this.announce(this.study);
  }

  private announce({ session, player, about }: Study): void {
    const before = this.announced;
    this.announced = { update: player.shown, results: session.finished };
    const results = session.finished && !before.results ? session.results : undefined;
    const detail = results && { fingerprint: results.fingerprint(), summary: results.summary() };
    if (player.shown !== before.update)
      this.owner.emit("cd-progress", { update: player.shown, updates: about.updates });
    if (detail) this.owner.emit("cd-results", detail);
  }

  /** Changes run one after another, each on the outcome of the last. */
  private change(path: string | undefined, action: () => Promise<void>): Promise<string | undefined> {
    const outcome = this.changes.then(async () => {
      try {
        await loadCore();
        this.started = true;
        await action();
        this.problem = undefined;
        return undefined;
      } catch (error) {
        return this.report(error, path);
      } finally {
        this.loading = false;
        this.wake();
      }
    });
    this.changes = outcome;
    return outcome;
  }

  private async adopt(opened: Opened, view: View, start: () => Start, restart = false): Promise<void> {
    this.loading = true;
    this.owner.redraw();
    const pool = Pool.shared(await loadCore());
    const data = opened.needs && (await findData(opened.needs, this.owner.dataHome()));
    if (this.closed) return;
    if (opened.needs && !data) {
      this.waiting = { opened, view };
      return;
    }
    const sections = form(opened.experiment);
    const lab = new Lab(opened.experiment, data);
    try {
      const before = this.study;
      const about = lab.about();
      const { at, playing } = start();
      const same = before?.opened.hash === opened.hash && String(before.about.runs) === String(about.runs);
      const kept = same && !restart && !before.session.halted;
      // Closed first, so that a worker stuck in the old one can be replaced with nothing lost.
      if (!kept) before?.session.close();
      const training = kept ? before : this.train(pool, lab, { experiment: opened.experiment, data });
      this.study = { ...training, opened, data, about, sections };
      this.view = view;
      this.waiting = undefined;
      this.notice = "";
      this.focus.variant = Math.min(this.focus.variant, about.variants.length - 1);
      this.focus.repeat = Math.min(this.focus.repeat, about.repeats - 1);
      this.focus.run = Math.min(this.focus.run, about.runs.length - 1);
      training.player.seek(at ?? 0);
      if (playing) training.player.play();
      if (view.fingerprint) training.player.finish();
      // A refused link also stays in the history, where it can be mended.
      this.owner.moved(Boolean(before ?? this.problem) && !restart);
    } finally {
      lab.free();
    }
  }

  private train(pool: Pool, lab: Lab, source: { experiment: string; data?: Uint8Array }) {
    const session = new Session(pool, lab, source, {
      changed: () => this.schedule(TICK),
      failed: (message) => this.report(message),
      notify: (message) => {
        this.notice = message;
      },
    });
    const player = new Player(session);
    this.announced = { update: -1, results: false };
    return { session, player, cache: new FigureCache(session, player, this.focus) };
  }
}
