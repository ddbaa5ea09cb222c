// The full playground.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import "../dialogs/data.ts";
import "../dialogs/embed.ts";
import "../dialogs/export.ts";
import { importFile, isData, supplyData } from "../dialogs/files.ts";
import "../dialogs/share.ts";
import { freshSeed } from "../engine/core.ts";
import type { Study } from "../state/store.ts";
import { ContextPart, count, define, field } from "../ui/element.ts";
import { icon, iconButton, swatch } from "../ui/icons.ts";
import { lessonPicker, lessonPreview, lessonText } from "../ui/lesson.ts";
import { focusPicker, panelSection } from "../ui/panel.ts";
import { chosenSettings, settings, TOOLBAR_PATHS } from "../ui/settings.ts";
import { speedPicker, transport } from "../ui/transport.ts";
import { messages } from "./messages.ts";

const DIALOGS = {
  share: "Share this experiment",
  embed: "Embed it in your course",
  export: "Export and import",
  data: "Your own data",
  fork: "Fork a run",
};

class Page extends ContextPart {
  static override properties = { dialog: { state: true }, dropped: { state: true } };
  declare dialog?: keyof typeof DIALOGS;
  declare dropped?: File;

  private watched = new Set<Element>();
  private watcher = new IntersectionObserver((entries) => {
    const { outOfView } = this.context.store;
    for (const { target, isIntersecting } of entries.filter(({ target }) => target.isConnected)) {
      outOfView[isIntersecting ? "delete" : "add"](target.getAttribute("data-panel") ?? "");
    }
  });

  constructor() {
    super();
    this.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    this.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.receive(file);
    });
  }

  private receive(file: File): void {
    const { store } = this.context;
    if (isData(file) && !store.waiting) {
      this.show("data", file);
      return;
    }
    this.show(undefined);
    if (isData(file)) supplyData(store, file);
    else importFile(store, file);
  }

  private show(dialog: Page["dialog"], dropped?: File): void {
    // Closing it, not just removing it, returns the focus to the button that opened it.
    if (!dialog) this.querySelector("dialog")?.close();
    this.dialog = dialog;
    this.dropped = dropped;
  }

  private watchPanels(): void {
    const panels = [...this.querySelectorAll(".panels > .panel")];
    if (panels.length === this.watched.size && panels.every((panel) => this.watched.has(panel))) return;
    this.watched = new Set(panels);
    this.watcher.disconnect();
    this.context.store.outOfView.clear();
    for (const panel of panels) this.watcher.observe(panel);
  }

  protected override updated(): void {
    this.watchPanels();
    const dialog = this.querySelector("dialog");
    if (dialog && !dialog.hasAttribute("data-opened")) {
      dialog.setAttribute("data-opened", "");
      dialog.showModal();
    }
  }

  protected override render(): unknown {
    const { store } = this.context;
    const { study } = store;
    const opener = (dialog: Page["dialog"], label: string) =>
      html`<button class="quiet" ?disabled=${!study} @click=${() => this.show(dialog)}>${label}</button>`;
    const busy = store.loading || Boolean(study?.player.busy || study?.cache.busy);
    return html`<header>
        <h1>CD Playground</h1>
        ${guard([store.view, store.problem], () => lessonPicker(store))}
        <div class="openers">${opener("share", "Share")}${opener("embed", "Embed")}${opener("export", "Export")}</div>
      </header>
      <main data-busy=${busy} class=${study && store.loading ? "loading" : ""}>
        <div class="bar">${study ? transport(store, study) : nothing}${study ? this.renderTools(study) : nothing}${messages(store)}</div>
        ${study ? this.renderStudy(study) : store.problem || store.waiting ? nothing : this.renderFrame()}
      </main>
      ${study && this.dialog ? this.renderDialog(this.dialog, study) : nothing}`;
  }

  private renderTools(study: Study): unknown {
    const { store } = this.context;
    const { shown } = study.player;
    const reseed = () => store.edit([{ op: "set", path: "seed", value: freshSeed() }]);
    return html`<div class="tools inline">
      <button class="quiet fork" ?disabled=${shown === 0 || shown >= study.about.updates}
        title="Continue a copy of a run from this update, with other settings"
        @click=${() => {
          store.withPlayer((player) => player.pause());
          this.show("fork");
        }}>Fork</button>
      ${speedPicker(store)} ${chosenSettings(store, ["seed"])} ${iconButton("again", "New seed", reseed)}
      ${chosenSettings(store, ["repeats"])}
    </div>`;
  }

  /** What can be shown while the module or the data is on its way. */
  private renderFrame(): unknown {
    return html`<div class="workspace">
      <div class="stage">
        <div class="story">
          <div class="spotlight"><div class="leading placeholder"></div></div>
          ${lessonPreview(this.context.store)}
        </div>
      </div>
      <div class="settings"></div>
    </div>`;
  }

  private renderStudy(study: Study): unknown {
    const { context } = this;
    const { store, dark } = context;
    const { panels } = store;
    const first =
      store.view.panels && (panels[0]?.wide || panels[0]?.scope !== "run") ? panels[0] : undefined;
    const leading = first ?? panels.find((panel) => panel.scope !== "run");
    const others = panels.filter((panel) => panel !== leading);
    const featured = chosenSettings(
      store,
      store.view.controls?.filter((path) => !TOOLBAR_PATHS.includes(path)) ?? [],
    );
    return html`<div class="workspace">
      <div class="stage">
        <div class="story">
          <div class="spotlight">
            ${leading ? panelSection(context, study, leading, true) : nothing}
            ${featured.length > 0 ? html`<div class="tools inline featured">${featured}</div>` : nothing}
          </div>
          ${guard([study, store.view], () => lessonText(store, study))}
        </div>
        ${this.renderChooser(study)}
        <div class="panels">${repeat(
          others,
          (panel) => panel.id,
          (panel) => panelSection(context, study, panel),
        )}</div>
      </div>
      <section class="settings" aria-label="Settings">
        ${guard([study, store.problem, dark], () => settings(context, study, () => this.show("data")))}
      </section>
    </div>`;
  }

  private renderChooser({ about }: Study): unknown {
    const { store } = this.context;
    const shown = store.panels.map((panel) => panel.id);
    // A new panel goes next after the leading one, where it is in view.
    const toggle = (id: string) =>
      store.setView({
        panels: shown.includes(id)
          ? shown.filter((other) => other !== id)
          : [...shown.slice(0, 1), id, ...shown.slice(1)],
      });
    const add = (event: Event) => {
      toggle(field(event).value);
      field(event).value = "";
    };
    const hidden = about.panels.filter(({ id }) => !shown.includes(id));
    const more = () => html`<select aria-label="Add a panel" ?hidden=${hidden.length === 0} @change=${add}>
      <option value="" selected hidden>+ Add a panel</option>
      ${hidden.map(({ id, title, help }) => html`<option value=${id} title=${help}>${title}</option>`)}
    </select>`;
    const repeats = () =>
      Array.from({ length: about.repeats }, (_, index) => `${index + 1} of ${about.repeats}`);
    return html`<div class="chooser">
      <div class="chips" role="group" aria-label="Panels">
        ${store.panels.map(
          ({ id, title }) =>
            html`<button aria-label="Hide ${title}" @click=${() => toggle(id)}>${title}${icon("close")}</button>`,
        )}
        ${guard([about, store.view.panels], more)}
      </div>
      <div class="tools inline">
        ${guard([about, store.focus.variant], () => focusPicker(store, "variant", "Setting", about.variants))}
        ${guard([about.repeats, store.focus.repeat], () => focusPicker(store, "repeat", "Repeat shown", repeats()))}
      </div>
    </div>`;
  }

  private renderDialog(name: keyof typeof DIALOGS, study: Study): unknown {
    const { context } = this;
    const close = () => this.show(undefined);
    const body = {
      share: () => html`<cd-share .context=${context}></cd-share>`,
      embed: () => html`<cd-embedder .context=${context}></cd-embedder>`,
      export: () => html`<cd-export .context=${context} @done=${close}></cd-export>`,
      data: () => html`<cd-own-data .context=${context} .file=${this.dropped} @done=${close}></cd-own-data>`,
      fork: () => this.renderFork(study),
    };
    return html`<dialog class=${name} aria-labelledby="dialog-title" @close=${close}>
      <div class="dialog-head"><h2 id="dialog-title">${DIALOGS[name]}</h2>${iconButton("close", "Close", close)}</div>
      ${body[name]()}
    </dialog>`;
  }

  private renderFork({ about, player }: Study): unknown {
    const { store, dark } = this.context;
    const at = player.shown;
    const fork = async (run: number) => {
      this.show(undefined);
      if (await store.edit([{ op: "fork", run, at }], { at })) return;
      await this.updateComplete;
      // The new stage is where the user goes next.
      const copy = [
        ...this.querySelectorAll<HTMLDetailsElement>(".section > .inner:has(> summary > .swatch)"),
      ].at(-1);
      if (copy) copy.open = true;
      [...(copy?.querySelectorAll(".inner") ?? [])].at(-1)?.querySelector("select")?.focus();
    };
    return html`<p>The copy is the same up to update ${count(at)}. From there on it follows a stage whose settings you
        can change under Runs. The fork is part of the experiment, so its link replays it.</p>
      <div class="chips">
        ${about.runs.map((label, run) => html`<button @click=${() => fork(run)}>${swatch(run, dark)}${label}</button>`)}
      </div>`;
  }
}

define("cd-page", Page);
