import { html, LitElement, type PropertyValues, unsafeCSS } from "lit";
import { siteAddress } from "./engine/assets.ts";
import type { View } from "./engine/core.ts";
import { AddressBar } from "./state/address.ts";
import { FIRST_LESSON, findLesson } from "./state/lessons.ts";
import { Store } from "./state/store.ts";
import base from "./styles/base.css?inline";
import controls from "./styles/controls.css?inline";
import dialogs from "./styles/dialogs.css?inline";
import embed from "./styles/embed.css?inline";
import page from "./styles/page.css?inline";
import panels from "./styles/panels.css?inline";
import settings from "./styles/settings.css?inline";
import "./layouts/embed.ts";
import "./layouts/page.ts";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

export interface PlaygroundEvents {
  "cd-progress": CustomEvent<{ update: number; updates: number }>;
  "cd-results": CustomEvent<{ fingerprint: string; summary: string }>;
  "cd-error": CustomEvent<{ message: string }>;
}

declare global {
  interface HTMLElementTagNameMap {
    "cd-playground": Playground;
  }
  interface HTMLElementEventMap extends PlaygroundEvents {}
}

/** The `<cd-playground>` element. docs/embedding.md describes its attributes, methods and events. */
export class Playground extends LitElement {
  static override styles = unsafeCSS([base, controls, panels, settings, page, embed, dialogs].join(""));
  static override properties = {
    experiment: { noAccessor: true },
    view: { type: Object },
    panels: {},
    controls: {},
    mode: { reflect: true },
    theme: {},
    home: {},
    speed: { type: Number },
    autoplay: { type: Boolean },
  };

  /** Overrides what the link or lesson shows. */
  declare view?: View;
  /** Panel ids, apart by spaces or commas. */
  declare panels?: string;
  /** Paths of the settings that a reader may change, apart by spaces or commas. */
  declare controls?: string;
  /** "page" owns the window and its address; "frame" is an embed that fills it. */
  declare mode?: "page" | "frame";
  declare theme?: "light" | "dark";
  /** The address of the full playground. */
  declare home?: string;
  /** A multiple of the usual pace; `Infinity` for as fast as possible. */
  declare speed?: number;
  declare autoplay?: boolean;

  #source = "";
  #stale = true;
  #store?: Store;
  #connection?: AbortController;

  /** Set it to JSON, an object, a link or a lesson's name. It reads as the current experiment, in JSON. */
  get experiment(): string {
    return (!this.#stale && this.#store?.study?.opened.experiment) || this.#source;
  }

  set experiment(value: string | object | null) {
    this.#source = typeof value === "string" ? value : value ? JSON.stringify(value) : "";
    this.#stale = true;
    this.requestUpdate();
  }

  /** Resolves once the experiment has been opened or refused. */
  get ready(): Promise<void> {
    return this.#whenReady(() => {});
  }

  get playing(): boolean {
    return this.#store?.study?.player.playing ?? false;
  }

  /** The update on show. */
  get position(): number {
    return this.#store?.study?.player.shown ?? 0;
  }

  /** Of all the final parameters, once every run has ended. */
  get fingerprint(): string | undefined {
    return this.#store?.fingerprint;
  }

  /** The address of this experiment in the full playground. */
  get link(): string {
    return `${this.#home}#${this.#store?.fragment() ?? ""}`;
  }

  play(): Promise<void> {
    return this.#whenReady((store) => store.play());
  }

  pause(): Promise<void> {
    return this.#whenReady((store) => store.withPlayer((player) => player.pause()));
  }

  reset(): Promise<void> {
    return this.#whenReady((store) => store.reset());
  }

  step(updates = 1): Promise<void> {
    return this.#whenReady((store) => store.withPlayer((player) => player.seek(player.position + updates)));
  }

  seek(update: number): Promise<void> {
    return this.#whenReady((store) => store.withPlayer((player) => player.seek(update)));
  }

  /** Each run's trace and parameters so far, as in the command line's `results`. */
  async results(): Promise<object[]> {
    await this.ready;
    const session = this.#store?.study?.session;
    const texts = await Promise.all(session?.tasks.map((_, task) => session.result(task)) ?? []);
    return texts.map((text) => JSON.parse(text));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const follow = (fragment: string) =>
      store.open(fragment || this.#source || FIRST_LESSON, this.#overrides(fragment));
    const address = this.mode ? new AddressBar(() => store.fragment(), follow, signal) : undefined;
    const store: Store = new Store({
      redraw: () => this.requestUpdate(),
      emit: (name, detail) => this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true })),
      autoplay: () => (this.autoplay || this.mode === "page") && !prefersStill.matches,
      // An offline page has a home too, but must fetch nothing from it.
      dataHome: () =>
        this.mode === "page" ? undefined : this.home && new URL(this.home, document.baseURI).href,
      moved: (undoable) => {
        if (this.mode !== "page") return;
        address?.update(undoable);
        const title = store.study?.opened.title || findLesson(store.view.lesson)?.title;
        document.title = title ? `${title} · CD Playground` : "CD Playground";
      },
    });
    store.speed = this.speed || 1;
    this.#store = store;
    this.#stale = true;
    this.requestUpdate();

    prefersDark.addEventListener("change", () => this.requestUpdate(), { signal });
    if (this.mode === "page") return;
    const watcher = new IntersectionObserver((entries) => store.suspend(!entries.at(-1)?.isIntersecting));
    store.suspend(true);
    watcher.observe(this);
    signal.addEventListener("abort", () => watcher.disconnect());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Slide shows move their slides about; the reader's edits should survive that.
    if (!this.#stale && this.#store?.study) this.#source = this.#store.fragment();
    this.#connection?.abort();
    this.#store?.close();
    this.#store = undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const store = this.#store;
    if (!store) return;
    if (changed.has("speed")) store.speed = this.speed && this.speed > 0 ? this.speed : 1;
    if (this.#stale) {
      this.#stale = false;
      const fragment = this.mode && !this.hasUpdated ? location.hash.slice(1) : "";
      store.open(fragment || this.#source || FIRST_LESSON, this.#overrides(fragment));
    } else if (["view", "panels", "controls"].some((name) => changed.has(name))) {
      store.settled.then(() => store.setView(this.#overrides("")));
    }
  }

  protected override render(): unknown {
    const dark = this.theme ? this.theme === "dark" : prefersDark.matches;
    const context = this.#store && { store: this.#store, dark, home: this.#home };
    const shade = dark ? "root dark" : "root";
    if (!context) return undefined;
    return this.mode === "page"
      ? html`<cd-page class=${shade} .context=${context}></cd-page>`
      : html`<cd-embed class=${shade} .context=${context}></cd-embed>`;
  }

  get #home(): string {
    const own = location.href.split("#")[0];
    if (this.home && /^((https?|file):|[./])/.test(this.home)) return this.home.split("#")[0];
    if (!siteAddress || (this.mode === "page" && own.startsWith(siteAddress))) return own.split("?")[0];
    return siteAddress.startsWith("file:") ? `${siteAddress}index.html` : siteAddress;
  }

  /** Attributes do not override a link in the address bar. */
  #overrides(fragment: string): View {
    if (fragment) return {};
    const view = { ...this.view };
    for (const name of ["panels", "controls"] as const) {
      const list = this[name]?.split(/[\s,]+/).filter(Boolean);
      if (list) view[name] = list;
    }
    return view;
  }

  async #whenReady(action: (store: Store) => unknown): Promise<void> {
    await this.updateComplete;
    await this.#store?.settled;
    if (this.#store) await action(this.#store);
    await this.#store?.settled;
  }
}
