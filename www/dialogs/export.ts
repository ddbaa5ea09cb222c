import { html } from "lit";
import { saveExperiment, saveModel, savePage, savePanel, saveTraces } from "../ui/downloads.ts";
import { count, define } from "../ui/element.ts";
import { swatch } from "../ui/icons.ts";
import { DialogPart } from "./dialog.ts";
import { chooseFile, importFile } from "./files.ts";

function row(name: unknown, ...buttons: unknown[]): unknown {
  return html`<div class="row"><span>${name}</span>${buttons}</div>`;
}

class Export extends DialogPart {
  protected override render(): unknown {
    const { store, home, dark } = this.context;
    if (!store.study) return undefined;
    const { about, session } = store.study;
    const bring = (file: File) => {
      this.done();
      importFile(store, file);
    };
    return html`<h3>Plots on show</h3>
      ${store.panels.map((panel) =>
        row(
          panel.title,
          this.button("SVG", () => savePanel(store, panel, "svg"), `${panel.title} as SVG`),
          this.button("PNG", () => savePanel(store, panel, "png"), `${panel.title} as PNG`),
        ),
      )}
      <h3>Models of repeat ${store.focus.repeat + 1}, as far as they have trained</h3>
      ${about.runs.map((label, run) => {
        const { update } = session.tasks[session.taskOf(store.focus.variant, run, store.focus.repeat)];
        const name = html`${swatch(run, dark)} ${label} <span class="aside">at update ${count(Math.max(update, 0))}</span>`;
        return row(
          name,
          this.button(".npz", () => saveModel(store, run), `${label} as .npz`),
        );
      })}
      <h3>The experiment</h3>
      ${row(
        "Traces of every run and repeat",
        this.button("CSV", () => saveTraces(store), "Traces as CSV"),
      )}
      ${row(
        "Settings, for this page or the command line",
        this.button("JSON", () => saveExperiment(store), "Settings as JSON"),
      )}
      ${row(
        "A page that runs with no network",
        this.button("Download as one file", () => savePage(store, home)),
      )}
      <h3>Import</h3>
      ${row(
        "An experiment (.json) or a model (.npz)",
        this.button("Choose a file…", () => chooseFile(bring, ".json,.npz")),
      )}
      ${this.renderError()}`;
  }
}

define("cd-export", Export);
