// Files that the user brings. They are read here and sent nowhere.
import { keepFile, loadCore } from "../engine/assets.ts";
import {
  type FileKind,
  fileKind,
  type ImportedModel,
  importModel,
  Lab,
  maxFileBytes,
  pair,
  textOf,
  type WeightLayout,
} from "../engine/core.ts";
import { FIRST_LESSON } from "../state/lessons.ts";
import type { Store, Study } from "../state/store.ts";

export function chooseFile(use: (file: File) => void, accept = ""): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => input.files?.[0] && use(input.files[0]);
  input.click();
}

export async function readBytes(file: File): Promise<Uint8Array> {
  await loadCore();
  if (file.size > maxFileBytes()) {
    throw new Error(
      `${file.name} is ${Math.ceil(file.size / 1e6)} MB; a file may be at most ${maxFileBytes() / 1e6} MB.`,
    );
  }
  return new Uint8Array(await file.arrayBuffer());
}

/** Told from its bytes. A file that cannot be loaded counts as data, whose reader then says why. */
export function kindOf(file: File): Promise<FileKind> {
  return readBytes(file).then(fileKind, () => "data");
}

/** The training file of a waiting experiment that needs a file of held-out rows too. */
const firstFiles = new WeakMap<object, Uint8Array>();

/** What a waiting experiment still needs, in words. */
export function wantedFile({ waiting }: Store): string | undefined {
  const needs = waiting?.opened.needs;
  if (!waiting || !needs) return undefined;
  if (firstFiles.has(waiting)) return `its held-out rows too, from the file ${needs.test_file}`;
  return needs.kind === "file" ? `the file ${needs.name}` : "data that is too large to travel in its link";
}

export function dismissRequest(store: Store): void {
  store.waiting = store.problem = undefined;
  // The address still names the experiment that was waiting.
  if (store.study) store.setView({});
  else store.open(FIRST_LESSON);
}

/** Gives a waiting experiment the data file that it names. */
export async function supplyData(store: Store, file: File): Promise<void> {
  const { waiting } = store;
  if (!waiting?.opened.needs) return;
  const { experiment, needs } = waiting.opened;
  const first = firstFiles.get(waiting);
  firstFiles.delete(waiting);
  let bytes: Uint8Array | undefined;
  try {
    bytes = await readBytes(file);
    if (first) bytes = pair(first, bytes);
    // Refuses the wrong file before it is kept.
    new Lab(experiment, bytes).free();
    keepFile(needs.name, bytes);
    await store.open(experiment, waiting.view);
  } catch (error) {
    if (bytes && needs.test_file && !first) {
      firstFiles.set(waiting, bytes);
      store.wake();
    } else {
      store.report(error);
    }
  }
}

function readModel({ opened, data }: Study, bytes: Uint8Array, layout: WeightLayout): ImportedModel {
  const lab = new Lab(opened.experiment, data);
  try {
    return importModel(lab, data, bytes, layout);
  } finally {
    lab.free();
  }
}

async function startFrom(store: Store, name: string, bytes: Uint8Array, layout: WeightLayout): Promise<void> {
  if (!store.study) throw new Error("Open an experiment first: a model needs data of its own width.");
  const { edits, notes, is_square } = readModel(store.study, bytes, layout);
  if (await store.edit(edits, { at: 0 })) return;
  const notice = [`Every run now starts from the model in ${name}.`, ...notes].join(" ");
  const other = layout === "hidden-visible" ? "visible-hidden" : "hidden-visible";
  const act = () => startFrom(store, name, bytes, other).catch((error) => store.report(error));
  store.notice = notice;
  store.offer = is_square ? { notice, label: "Read it the other way", act } : undefined;
  store.wake();
}

/** Opens an experiment, or starts the current one from a model's .npz. */
export async function importFile(store: Store, file: File): Promise<void> {
  try {
    const bytes = await readBytes(file);
    if (fileKind(bytes) === "model") return await startFrom(store, file.name, bytes, "hidden-visible");
    const text = textOf(bytes);
    if (!text.trim()) throw new Error(`${file.name} is empty.`);
    if (text.includes("\0"))
      throw new Error(
        `${file.name} is neither an experiment nor a model. Data goes under "Use your own data".`,
      );
    await store.open(text);
  } catch (error) {
    store.report(error);
  }
}
