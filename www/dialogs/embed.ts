import { html, nothing, type PropertyValues } from "lit";
import { titleOf } from "../ui/downloads.ts";
import { define } from "../ui/element.ts";
import { allControls } from "../ui/settings.ts";
import { checkbox, DialogPart, reachWarning } from "./dialog.ts";
import { SNIPPETS } from "./snippets.ts";

const HEIGHT = 450;

function toggled(list: string[], item: string, on: boolean): string[] {
  return on ? [...list, item] : list.filter((other) => other !== item);
}

class Embedder extends DialogPart {
  static override properties = {
    panels: { state: true },
    controls: { state: true },
    format: { state: true },
  };
  declare panels: string[];
  declare controls: string[];
  declare format: number;
  private fragment = "";
  private source = "";

  protected override willUpdate(changed: PropertyValues): void {
    const { store } = this.context;
    const view = { ...store.view, at: undefined, fingerprint: undefined };
    if (!this.hasUpdated) {
      this.panels = store.panels.slice(0, 3).map((panel) => panel.id);
      this.controls = store.view.controls ?? [];
      this.format = 0;
      this.source = store.fragment(view);
    }
    if (changed.has("panels") || changed.has("controls")) {
      const controls = this.controls.length > 0 ? this.controls : undefined;
      this.fragment = store.fragment({ ...view, panels: this.panels, controls });
    }
  }

  protected override render(): unknown {
    const { store, home, dark } = this.context;
    if (!store.study) return undefined;
    const { about, sections, opened } = store.study;
    const site = /^(https?|file):/.test(home) ? new URL(".", home).href : "";
    const snippet = SNIPPETS[this.format].write({
      site,
      fragment: this.fragment,
      title: titleOf(store),
      height: HEIGHT,
    });
    const controls = allControls(sections).filter(
      ({ control }) => !["fixed", "text"].includes(control.input.type),
    );
    const offer = (rare: boolean) =>
      controls
        .filter(({ control }) => control.rare === rare)
        .map(({ control: { path }, label }) =>
          checkbox(label, this.controls.includes(path), (on) => {
            this.controls = toggled(this.controls, path, on);
          }),
        );
    return html`<div class="choices">
        <fieldset>
          <legend>Panels</legend>
          ${about.panels.map(({ id, title }) => {
            const chosen = this.panels.includes(id);
            const change = (on: boolean) => {
              this.panels = toggled(this.panels, id, on);
            };
            return checkbox(title, chosen, change, chosen && this.panels.length === 1);
          })}
        </fieldset>
        <fieldset>
          <legend>Students may change</legend>
          ${offer(false)}
          <details class="more"><summary>More</summary>${offer(true)}</details>
        </fieldset>
      </div>
      <div class="outcome">
        <cd-playground experiment=${this.source} panels=${this.panels.join(" ")} controls=${this.controls.join(" ")}
          home=${home} theme=${dark ? "dark" : "light"}></cd-playground>
        <div class="tabs" role="group" aria-label="Where it goes">
          ${SNIPPETS.map(
            ({ name }, index) =>
              html`<button aria-pressed=${index === this.format} @click=${() => {
                this.format = index;
              }}>${name}</button>`,
          )}
        </div>
        ${this.renderCopyable("Snippet", snippet)} ${reachWarning(home)}
        ${opened.needs && opened.needs.kind !== "bundled" ? html`<p class="banner">Your data is not in the snippet, so students will be asked for the same file.</p>` : nothing}
      </div>`;
  }
}

define("cd-embedder", Embedder);
