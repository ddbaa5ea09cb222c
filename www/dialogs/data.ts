// Own data: a file, pasted text or drawn patterns. Nothing changes until the user has seen what was read.
import { html, nothing, type PropertyValues } from "lit";
import { keepFile } from "../engine/assets.ts";
import {
  DataFile,
  type Doubt,
  drawnEdits,
  type FileView,
  type Inspection,
  pair,
  type ReadingKeys,
} from "../engine/core.ts";
import { define, field } from "../ui/element.ts";
import "../ui/plot.ts";
import { DialogPart } from "./dialog.ts";
import { chooseFile, readBytes } from "./files.ts";
import { renderGrid } from "./grid.ts";
import { type Drawing, drawingIn } from "./sketch.ts";

const WAYS = { file: "From a file", paste: "Paste", draw: "Draw" };

interface Named {
  name: string;
  bytes: Uint8Array;
}

/** What the user has given and said. */
interface Given extends Named {
  keys: ReadingKeys;
  /** A second file, of held-out rows. */
  test?: Named;
}

const bytesOf = ({ bytes, test }: Given) => (test ? pair(bytes, test.bytes) : bytes);
const sentence = (text: string) => text[0].toUpperCase() + text.slice(1);

class OwnData extends DialogPart {
  static override properties = {
    file: { attribute: false },
    way: { state: true },
    read: { state: true },
    binarise: { state: true },
    firstColumn: { state: true },
  };
  declare file?: File;
  declare way?: keyof typeof WAYS;
  declare read?: Given & { file: DataFile; view: FileView };
  declare firstColumn?: number;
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
    this.attempt(async () => this.inspect({ name: file.name, bytes: await readBytes(file), keys: {} }));
  }

  private forget(): void {
    clearTimeout(this.typing);
    this.read?.file.free();
    this.read = this.binarise = this.firstColumn = this.error = undefined;
  }

  private inspect(given: Given): void {
    const file = new DataFile(bytesOf(given), given.keys);
    const view = file.view();
    this.read?.file.free();
    this.read = { ...given, file, view };
    if (!view.inspection?.grey) this.binarise = undefined;
  }

  private reread(change: Partial<Given>): void {
    this.attempt(() => this.read && this.inspect({ ...this.read, ...change }));
  }

  private setKeys(keys: ReadingKeys): void {
    // Another separator makes other columns.
    const kept = keys.separator
      ? { ...this.read?.keys, ignore: undefined, label: undefined }
      : this.read?.keys;
    this.reread({ keys: { ...kept, ...keys } });
  }

  private paste(text: string): void {
    this.forget();
    if (!text.trim()) return;
    this.typing = setTimeout(
      () =>
        this.attempt(() =>
          this.inspect({ name: "The text", bytes: new TextEncoder().encode(text), keys: {} }),
        ),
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
      const bytes = bytesOf(read);
      for (const hash of read.file.hashes()) keepFile(hash, bytes);
      const keys = JSON.stringify({ ...read.keys, test_file: read.test?.name, binarise: this.binarise });
      return this.apply((experiment) => read.file.edits(experiment, keys));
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
          ? html`<div class="drop ${this.read ? "used" : ""}">
              <p>Drop a file here: CSV, TSV or other text with one example a row, .npy, .npz, or MNIST's idx, gzipped or not.</p>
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

  private renderDoubt({ cause, answers, required }: Doubt): unknown {
    return html`<div class="banner ${required ? "question" : ""}" role="group" aria-label=${required ? "A question" : "A doubt"}>
      <span>${sentence(cause)}.${required ? "" : ` The choice was to ${answers[0].action}.`}</span>
      <span class="row">${answers.slice(required ? 0 : 1).map(({ action, keys }) => this.button(sentence(action), () => this.setKeys(keys)))}</span>
    </div>`;
  }

  private renderHeldOut(test?: Named): unknown {
    const take = (file: File) =>
      this.attempt(async () => this.reread({ test: { name: file.name, bytes: await readBytes(file) } }));
    return test
      ? this.button(`Remove ${test.name}`, () => this.reread({ test: undefined }))
      : this.button("Add held-out rows…", () => chooseFile(take));
  }

  private renderRead(): unknown {
    if (!this.read) return nothing;
    const { name, test, view } = this.read;
    const { grid, doubts, inspection, fault } = view;
    // One answer may settle the later questions.
    const question = doubts.find(({ required }) => required);
    const showFrom = (first: number) => {
      this.firstColumn = first;
    };
    const needsBits = inspection?.grey && !this.binarise && !question;
    return html`${renderGrid(grid, { change: (keys) => this.setKeys(keys), first: this.firstColumn ?? 0, showFrom })}
      ${fault && !question ? html`<p class="banner bad" role="alert">${sentence(fault)}</p>` : nothing}
      <div role="status">
        ${(question ? [question] : doubts).map((doubt) => this.renderDoubt(doubt))}
        ${inspection ? html`<p><strong>${name}:</strong> ${inspection.summary}</p>` : nothing}
        ${inspection?.notes.length ? html`<ul>${inspection.notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
      </div>
      ${inspection && !question ? this.renderPreviews(inspection) : nothing}
      <div class="row">
        <span class="aside">${needsBits ? "These values are not only 0 and 1. A binary model needs one of the two choices; the extended RBM can take them as read." : ""}</span>
        ${this.renderHeldOut(test)}
        <button class="primary" ?disabled=${!inspection || question !== undefined} @click=${this.useFile}>Use this data</button>
      </div>`;
  }

  private renderPreviews({ previews }: Inspection): unknown {
    const warning = previews.find(({ binarise }) => binarise === (this.binarise ?? "threshold"))?.warning;
    const choice = (binarise: string, label: string) =>
      html`<label class="check"><input type="radio" name="binarise" .checked=${this.binarise === binarise} @change=${() => {
        this.binarise = binarise;
      }}>${label}</label>`;
    return html`${warning ? html`<p class="banner bad">${warning}</p>` : nothing}
      <div class="previews">
        ${previews.map(
          ({ binarise, label, figure }) => html`<div>
            ${binarise ? choice(binarise, label) : html`<span class="check">${label}</span>`}
            <cd-plot .figure=${figure} .dark=${this.context.dark} .aspect=${previews.length > 1 ? 0.7 : 0.25}></cd-plot>
          </div>`,
        )}
      </div>`;
  }
}

define("cd-own-data", OwnData);
