// Saved models: starting from one, and asking one about rows.
import { answer, type Question, type Request } from "../www/questions.ts";
import { type Asking, edit, importModel, Lab, open, Trained, type WeightLayout } from "./core.ts";
import type { Source } from "./source.ts";

function withLab<T>({ opened, data }: Source, use: (lab: Lab) => T): T {
  const lab = new Lab(opened.experiment, data);
  try {
    return use(lab);
  } finally {
    lab.free();
  }
}

/** `doubt` compares the two readings of a square matrix of weights. */
export function startingFrom(
  source: Source,
  npz: Uint8Array,
  layout: WeightLayout = "hidden-visible",
): { source: Source; doubt?: string } {
  const { edits, notes, is_square } = withLab(source, (lab) => importModel(lab, source.data, npz, layout));
  const opened = open(edit(source.opened.experiment, edits));
  return { source: { ...source, opened }, doubt: is_square ? notes.join(" ") : undefined };
}

export async function askModel<T>(
  source: Source,
  npz: Uint8Array,
  question: Question,
  request: Request & { layout?: WeightLayout },
  read: (answer: Asking) => T,
): Promise<T> {
  const layout = request.layout ?? "hidden-visible";
  const model = withLab(source, (lab) => new Trained(lab, 0, source.data, npz, layout));
  try {
    return await answer(model, question, request, read);
  } finally {
    model.free();
  }
}
