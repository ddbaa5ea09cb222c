// Files that the user brings. They are read here and sent nowhere.
import { keepFile, loadCore } from "../engine/assets.ts";
import { importModel, Lab, maxFileBytes } from "../engine/core.ts";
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

export function isData(file: File): boolean {
  return !/\.(json|npz)$/i.test(file.name);
}

/** Gives a waiting experiment the data file that it names. */
export async function supplyData(store: Store, file: File): Promise<void> {
  if (!store.waiting?.opened.needs) return;
  const { experiment, needs } = store.waiting.opened;
  const { view } = store.waiting;
  try {
    const bytes = await readBytes(file);
    // Refuses the wrong file before it is kept.
    new Lab(experiment, bytes).free();
    keepFile(needs.name, bytes);
    await store.open(experiment, view);
  } catch (error) {
    store.report(error);
  }
}

function readModel({ opened, data }: Study, bytes: Uint8Array): { edits: string; notes: string[] } {
  const lab = new Lab(opened.experiment, data);
  try {
    return importModel(lab, bytes);
  } finally {
    lab.free();
  }
}

/** Opens an experiment's JSON, or starts the current experiment from a model's .npz. */
export async function importFile(store: Store, file: File): Promise<void> {
  try {
    const bytes = await readBytes(file);
    const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
    if (!isZip && !/\.npz$/i.test(file.name)) {
      const text = new TextDecoder().decode(bytes);
      if (!text.trim()) throw new Error(`${file.name} is empty.`);
      await store.open(text);
      return;
    }
    if (!store.study) throw new Error("Open an experiment first: a model needs data of its own width.");
    const { edits, notes } = readModel(store.study, bytes);
    if (await store.edit(edits, { at: 0 })) return;
    store.notice = [`Every run now starts from the model in ${file.name}.`, ...notes].join(" ");
    store.wake();
  } catch (error) {
    store.report(error);
  }
}
