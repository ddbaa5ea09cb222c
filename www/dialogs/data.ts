// Own data: a file, pasted text or drawn patterns. Nothing changes until the user has seen what was read.
import { html, nothing, type PropertyValues } from "lit";
import { keepFile } from "../engine/assets.ts";
import { DataFile, drawnEdits, type Inspection } from "../engine/core.ts";
import { define, field } from "../ui/element.ts";
import "../ui/plot.ts";
import { DialogPart } from "./dialog.ts";
import { chooseFile, readBytes } from "./files.ts";
import { type Drawing, drawingIn } from "./sketch.ts";

const WAYS = { file: "From a file", paste: "Paste", draw: "Draw" };

class OwnData extends DialogPart {
  static override properties = {
    file: { attribute: false },
    way: { state: true },
    read: { state: true },
    binarise: { state: true },
  };
  declare file?: File;
  declare way?: keyof typeof WAYS;
  declare read?: { name: string; bytes: Uint8Array; file: DataFile; inspection: Inspection };
  declare binarise?: string;
  private typing?: ReturnType<typeof setTimeout>;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.forget();
  }

  private drawing?: Drawing;

  protected override willUpdate(changed: PropertyValues): void {
    const { study } = this.context.store;
    if (!this.hasUpdated && study) this.drawing = drawingIn(study.opened.experiment);
    if (changed.has("file") && this.file && this.file !== this.taken) this.take(this.file);
  }

  private taken?: File;

  private take(file: File): void {
    this.taken = file;
    this.way = "file";
    this.forget();
    this.attempt(async () => this.inspect(file.name, await readBytes(file)));
  }

  private forget(): void {
    clearTimeout(this.typing);
    this.read?.file.free();
    this.read = this.binarise = this.error = undefined;
  }

  private inspect(name: string, bytes: Uint8Array): void {
    this.forget();
    const file = new DataFile(bytes);
    this.read = { name, bytes, file, inspection: file.inspect() };
  }

  private paste(text: string): void {
    this.forget();
    if (!text.trim()) return;
    this.typing = setTimeout(
      () => this.attempt(() => this.inspect("The text", new TextEncoder().encode(text))),
      250,
    );
  }

  private async apply(edits: (experiment: string) => string): Promise<void> {
    const { store } = this.context;
    const refusal = await store.edit(edits(store.study?.opened.experiment ?? ""), {
      at: 0,
      path: "own data",
    });
    if (refusal) throw new Error(refusal);
    this.done();
  }

  private useFile(): Promise<void> {
    const { read } = this;
    return this.attempt(() => {
      if (!read) return;
      for (const hash of [read.file.hash(), read.file.labelledHash()]) keepFile(hash, read.bytes);
      return this.apply((experiment) => read.file.edits(experiment, this.binarise));
    });
  }

  protected override render(): unknown {
    const way = this.way ?? (this.drawing ? "draw" : "file");
    const useDrawing = ({ pixels, width, height }: Drawing) =>
      this.attempt(() => this.apply((experiment) => drawnEdits(experiment, pixels, width, height)));
    const tab = (name: keyof typeof WAYS) =>
      html`<button aria-pressed=${name === way} @click=${() => {
        this.forget();
        this.way = name;
      }}>${WAYS[name]}</button>`;
    return html`<div class="tabs" role="group" aria-label="Source">${tab("file")}${tab("paste")}${tab("draw")}</div>
      ${
        way === "file"
          ? html`<div class="drop">
              <p>Drop a file here: CSV, TSV or other text with one example a row, .npy, or MNIST's idx, gzipped or not.</p>
              ${this.button("Choose a file…", () => chooseFile((file) => this.take(file)))}
            </div>`
          : nothing
      }
      ${
        way === "paste"
          ? html`<textarea rows="7" aria-label="Your data, one example a row" placeholder=${"1,1,0,0\n0,1,1,0\n0,0,1,1"}
              spellcheck="false" @input=${(event: Event) => this.paste(field(event).value)}></textarea>`
          : nothing
      }
      <cd-sketch ?hidden=${way !== "draw"} .from=${this.drawing} .use=${useDrawing}></cd-sketch>
      ${this.renderError()} ${this.renderRead()}
      <p class="aside">Your data stays in this browser, unless you share a link or a file that holds it.</p>`;
  }

  private renderRead(): unknown {
    if (!this.read) return nothing;
    const { summary, notes, grey, previews } = this.read.inspection;
    const choice = (binarise: string, label: string) =>
      html`<label class="check"><input type="radio" name="binarise" .checked=${this.binarise === binarise} @change=${() => {
        this.binarise = binarise;
      }}>${label}</label>`;
    return html`<div role="status"><p><strong>${this.read.name}:</strong> ${summary}</p>
        ${notes.length > 0 ? html`<ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}</div>
      <div class="previews">
        ${previews.map(
          ({ binarise, label, figure }) => html`<div>
            ${binarise ? choice(binarise, label) : html`<span class="check">${label}</span>`}
            <cd-plot .figure=${figure} .dark=${this.context.dark} .aspect=${previews.length > 1 ? 0.7 : 0.25}></cd-plot>
          </div>`,
        )}
      </div>
      <div class="row">
        <span class="aside">${grey && !this.binarise ? "These values are not only 0 and 1. A binary model needs one of the two choices; the extended RBM can take them as read." : ""}</span>
        <button class="primary" @click=${this.useFile}>Use this data</button>
      </div>`;
  }
}

define("cd-own-data", OwnData);
