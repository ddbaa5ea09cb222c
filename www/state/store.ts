// What one playground holds: the experiment, its training and what is on show.
// A change is checked in full before anything is replaced, so a refusal loses nothing.
import { DownloadError, findData, loadCore } from "../engine/assets.ts";
import {
  type Edit,
  messageOf,
  type Opened,
  open,
  type Panel,
  type Style,
  unknownNames,
  type View,
} from "../engine/core.ts";
import type { Player } from "../engine/player.ts";
import { Pool } from "../engine/pool.ts";
import type { Step } from "./address.ts";
import { findLesson, type Lesson, lessonFaults, lessonNamedBy } from "./lessons.ts";
import { readSource } from "./links.ts";
import { begin, type Carry, type Checked, carryFrom, check, free, type Study } from "./study.ts";
import { type Listener, Ticker } from "./ticker.ts";
import {
  clamped,
  HandChoices,
  panelsOf,
  type Selection,
  selectionOf,
  withNewPanels,
  withoutOutdatedOptions,
} from "./view.ts";

export type { Study };

export interface StoreOwner extends Listener {
  /** The experiment is about to be replaced by a step that Back should undo. */
  leaving(): void;
  /** The experiment or the view has changed. */
  moved(step?: Step): void;
  autoplay(): boolean;
  /** Where the data sets are, if the script has no address of its own. */
  dataHome(): string | undefined;
}

/** What is known of how the experiment came to be as it is. */
interface Origin {
  /** As the link or lesson gave it, before the element's attributes. */
  view: View;
  /** Of the experiment as it was opened. */
  hash?: string;
  /** The core's record of the settings that edits have set aside, so that later edits can restore them. */
  memory: string;
  /** The ids of the main panels of each model and data set so far. */
  offered: Set<string>;
}

/** Enough to show the same thing again. */
export interface Snapshot {
  experiment: string;
  view: View;
  playing: boolean;
  origin: Origin;
}

export interface EditOptions {
  /** The control beside which a refusal is shown. */
  path?: string;
  /** The update to show afterwards. */
  at?: number;
  /** It goes on with the last edit, as a slider does during one drag, so Back undoes both. */
  continues?: boolean;
}

interface Transition {
  step?: Step;
  /** Train again even if the experiment is the same. */
  restart?: boolean;
  /** Asked once the data has arrived. */
  start(checked: Checked, carry: Carry): { view: View; playing: boolean };
}

export class Store {
  study?: Study;
  /** Its `at` is never set: the player holds that, and `currentView` joins the two. */
  view: View = {};
  origin: Origin = { view: {}, memory: "", offered: new Set() };
  speed = 1;
  loading = false;
  /** Whether this browser could start the engine. */
  started = false;
  /** `path` names the control that caused it. */
  problem?: { message: string; path?: string; retry?(): unknown };
  notice = "";
  /** An action that is shown for as long as its notice is. */
  offer?: { notice: string; label: string; act(): unknown };
  /** What else the last edit changed, and the way back. */
  sideEffects?: { changes: string[]; undo(): unknown };
  /** An experiment that waits for the user to choose its data file. */
  waiting?: { opened: Opened; view: View };
  /** When set, the only panel that is kept up to date. */
  onlyPanel?: () => Panel | undefined;
  /** The ids of panels that are scrolled away. */
  readonly outOfView = new Set<string>();
  private choices = new HandChoices();
  private queue: Promise<unknown> = Promise.resolve();
  private ticker: Ticker;

  constructor(private owner: StoreOwner) {
    this.ticker = new Ticker(this, owner);
  }

  /** All that is on show. It has no `at` while the experiment plays, or before it has been started. */
  get currentView(): View {
    return { ...this.view, at: this.study?.player.pausedAt };
  }

  get snapshot(): Snapshot | undefined {
    if (!this.study) return undefined;
    const { opened, player } = this.study;
    const at = player.playing ? player.shown : player.pausedAt;
    return {
      experiment: opened.experiment,
      view: { ...this.view, at },
      playing: player.playing,
      origin: this.origin,
    };
  }

  get panels(): Panel[] {
    return this.study ? panelsOf(this.view, this.study.about) : [];
  }

  get selection(): Selection {
    return this.study ? selectionOf(this.view, this.study.about) : { variant: 0, repeat: 0, run: 0 };
  }

  /** The runs' names in the sweep setting on show. */
  get runNames(): string[] {
    return this.study?.about.names[this.selection.variant] ?? [];
  }

  /** How they are drawn. */
  get runStyles(): Style[] {
    return this.study?.about.styles[this.selection.variant] ?? [];
  }

  /** The view offers no settings, as in the opening lessons, so the page keeps them out of the way. */
  get isPlain(): boolean {
    return this.view.controls?.length === 0;
  }

  /** There is nothing to train, and nothing that would change that is on offer. */
  get isStill(): boolean {
    return this.isPlain && this.study?.about.updates === 0;
  }

  get lesson(): Lesson | undefined {
    return findLesson(this.view.lesson);
  }

  get dataHome(): string | undefined {
    return this.owner.dataHome();
  }

  /** Known once every run has ended. */
  get fingerprint(): string | undefined {
    return this.study?.session.finished ? this.study.session.results.fingerprint() : undefined;
  }

  /** Resolves when the changes asked for so far have been made or refused. */
  get settled(): Promise<unknown> {
    return this.queue;
  }

  optionsOf(panel: Panel): Record<string, string> {
    const given = panel.options.map(({ path }) => [path, this.view.options?.[`${panel.id}.${path}`]]);
    return Object.fromEntries(given.filter(([, value]) => value !== undefined));
  }

  /** Opens JSON, a link or a lesson's name from its start. Resolves to the refusal, if there is one. */
  open(text: string, overrides: View | (() => View) = {}): Promise<string | undefined> {
    if (!this.study) this.view = { lesson: lessonNamedBy(text) };
    return this.change(undefined, async () => {
      const { opened, view: own } = await readSource(text);
      const given = typeof overrides === "function" ? overrides() : overrides;
      const view = { ...own, ...given };
      const start = () => ({ view, playing: view.at === undefined && this.owner.autoplay() });
      if (!(await this.adopt(opened, view, { step: "open", restart: true, start }))) return;
      this.origin = { view: own, hash: opened.hash, memory: "", offered: new Set(this.offeredPanels) };
      this.choices = new HandChoices();
      this.reportFaults(given, own);
      if (opened.warnings.length > 0) this.notice = opened.warnings.join(" ");
    });
  }

  /** Undoes or redoes edits from the history. The pause and the panels that the user has since chosen stay. */
  revisit(fragment: string): Promise<string | undefined> {
    return this.change(undefined, async () => {
      const { opened, view } = await readSource(fragment);
      const start = ({ about }: Checked) => {
        if (!this.study) return { view, playing: false };
        const { player, about: before } = this.study;
        if (before.data.title + before.data.summary !== about.data.title + about.data.summary)
          this.choices.forgetOptions();
        const at = view.at ?? (player.atEnd ? undefined : player.pausedAt);
        return {
          // Nor does Back take away what was since written in the lesson.
          view: { ...this.choices.applyTo(view, about), lesson: this.view.lesson, at },
          playing: at === undefined && (player.playing || player.atEnd),
        };
      };
      if (!(await this.adopt(opened, view, { start }))) return;
      this.origin = { ...this.origin, memory: "" };
    });
  }

  restore({ experiment, view, playing, origin }: Snapshot): Promise<string | undefined> {
    return this.change(undefined, async () => {
      const start = () => ({ view, playing });
      if (await this.adopt(open(experiment), view, { step: "edit", start })) this.origin = origin;
    });
  }

  /** `edits` may be JSON. Resolves to the refusal, if there is one. */
  edit(edits: Edit[] | string, { path, at, continues }: EditOptions = {}): Promise<string | undefined> {
    return this.change(path, async () => {
      const { study: before, snapshot, origin } = this;
      if (!before || !snapshot) return;
      const text = typeof edits === "string" ? edits : JSON.stringify(edits);
      const revised = await before.editor.revise(text, this.view, origin.memory, this.dataHome);
      if (!revised) return;
      const [revision, opened] = revised;
      const { changes } = revision;
      if (opened.experiment === before.opened.experiment) return;

      const start = ({ about }: Checked, carry: Carry) => {
        const { player } = before;
        const isSame = opened.hash === before.opened.hash;
        const { controls, run } = revision.view;
        const followed = withNewPanels({ ...this.view, controls, run }, about, origin.offered);
        const tidied = withoutOutdatedOptions(followed, [before.about, about], revision.has_new_data);
        changes.push(...tidied.changes);
        // A user who has paused on an update sees the change at that update.
        const playing = player.playing || (player.atEnd && !isSame);
        const isOtherFile = before.opened.needs?.name !== opened.needs?.name;
        let position = player.playing ? player.shown : player.pausedAt;
        if (!isSame && carry === "none" && position && (playing || isOtherFile)) position = 0;
        const fingerprint = isSame ? this.view.fingerprint : undefined;
        return { view: { ...tidied.view, at: at ?? position, fingerprint }, playing };
      };
      if (!(await this.adopt(opened, this.view, { step: continues ? undefined : "edit", start }))) return;
      if (revision.has_new_data) this.choices.forgetOptions();
      const offered = new Set([...origin.offered, ...this.offeredPanels]);
      this.origin = { ...origin, memory: revision.memory, offered };
      if (changes.length > 0) this.sideEffects = { changes, undo: () => this.restore(snapshot) };
    });
  }

  /** An `at` pauses there. */
  setView({ at, ...change }: View): void {
    const before = this.view;
    this.view = { ...before, ...change };
    if (this.study) {
      this.view = clamped(this.view, this.study.about);
      this.choices.note(before, this.view, this.study.about);
      if (at !== undefined) this.study.player.seek(at);
      if (change.fingerprint) this.study.player.finish();
    }
    this.owner.moved();
    this.wake();
  }

  /** Says what a view names that does not exist; the rest of it still applies. A `link` is checked only for misspellings. */
  reportFaults(view: View, link: View = {}): void {
    const lab = this.study?.lab;
    const faults = lab
      ? [...lab.viewFaults(view), ...unknownNames(link), ...lessonFaults({ ...link, ...view })]
      : [];
    if (faults.length > 0) this.report(faults.join(" "));
  }

  play(): void {
    if (this.study?.player.atEnd || this.study?.session.halted) this.reset(true);
    else this.withPlayer((player) => player.play());
  }

  withPlayer(action: (player: Player) => void): void {
    if (this.study) action(this.study.player);
    this.ticker.notePause();
    this.wake();
  }

  reset(playing = false): Promise<unknown> {
    return this.change(undefined, async () => {
      const start = () => ({ view: { ...this.view, at: 0 }, playing });
      if (this.study) await this.adopt(this.study.opened, this.view, { restart: true, start });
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
    this.ticker.suspended = suspended;
    this.wake();
  }

  close(): void {
    this.ticker.close();
    this.study?.session.close();
    if (this.study) free(this.study);
    this.study = undefined;
  }

  /** Redraws now, and sees to training and figures soon. */
  wake(): void {
    this.owner.redraw();
    this.ticker.schedule(0);
  }

  /** Changes run one after another, each on the outcome of the last. Resolves to the refusal, if any. */
  change(path: string | undefined, action: () => unknown): Promise<string | undefined> {
    const outcome = this.queue.then(async () => {
      const earlier = this.problem;
      try {
        await loadCore();
        this.started = true;
        await action();
        if (this.problem === earlier) this.problem = undefined;
        return undefined;
      } catch (error) {
        if (!(error instanceof DownloadError)) return this.report(error, path);
        const message = this.report(error);
        this.problem = { message, retry: () => this.change(path, action) };
        return message;
      } finally {
        this.loading = false;
        this.wake();
      }
    });
    this.queue = outcome;
    return outcome;
  }

  private get offeredPanels(): string[] {
    return this.study?.about.panels.filter(({ shown }) => shown).map(({ id }) => id) ?? [];
  }

  /** Resolves to false if the experiment has to wait for its data file, with `waitingView`. */
  private async adopt(opened: Opened, waitingView: View, transition: Transition): Promise<boolean> {
    this.loading = true;
    this.owner.redraw();
    const pool = Pool.shared(await loadCore());
    const data = opened.needs && (await findData(opened.needs, this.dataHome));
    if (this.ticker.closed) return false;
    if (opened.needs && !data) {
      this.waiting = { opened, view: waitingView };
      return false;
    }
    const checked = check(opened, data);
    const before = this.study;
    const carry = transition.restart ? "none" : carryFrom(before, checked);
    const { view, playing } = transition.start(checked, carry);
    // A refused link also stays in the history, where it can be mended.
    const step = before || this.problem ? transition.step : undefined;
    if (step) this.owner.leaving();

    this.study = begin(checked, before, carry, pool, {
      changed: () => this.ticker.schedule(),
      failed: (message) => this.report(message),
      notify: (message) => {
        this.notice = message;
      },
    });
    if (carry !== "same") this.ticker.restart();
    this.view = clamped({ ...view, at: undefined }, checked.about);
    this.waiting = this.sideEffects = undefined;
    this.notice = "";
    const { player, cache } = this.study;
    cache.selection = this.selection;
    if (view.at !== undefined || carry === "same") player.seek(view.at ?? 0);
    if (playing) player.play();
    if (view.fingerprint) player.finish();
    this.owner.moved(step);
    return true;
  }
}
