// The built-in lessons, and those that travel in a view.
import { lessons } from "virtual:assets";
import { messageOf, readLesson, type View } from "../engine/core.ts";
import type { LessonFile, Prose } from "../text/lesson-file.ts";
import { isOwnLesson, shortForm } from "./lesson-name.ts";

export interface Lesson {
  /** What a view's `lesson` holds. */
  name: string;
  file: LessonFile;
  /** A built-in lesson comes with it. */
  prose?: Prose;
}

export const FIRST_LESSON = "cd-against-pcd";
/** Writing a lesson makes a new one at every key press. */
const MAX_REMEMBERED = 32;

export const course: Lesson[] = lessons;
/** A string is the reason why one cannot be read. */
const unpacked = new Map<string, Lesson | string>();

function unpack(name: string): Lesson | string {
  let lesson = unpacked.get(name);
  try {
    lesson ??= { name, file: JSON.parse(readLesson(name)) };
  } catch (error) {
    lesson = `The experiment is shown without its text: ${messageOf(error)}.`;
  }
  unpacked.delete(name);
  unpacked.set(name, lesson);
  if (unpacked.size > MAX_REMEMBERED) unpacked.delete([...unpacked.keys()][0]);
  return lesson;
}

export function findLesson(name: string | undefined): Lesson | undefined {
  const lesson = isOwnLesson(name) ? unpack(name) : course.find((lesson) => lesson.name === name);
  return typeof lesson === "object" ? lesson : undefined;
}

export function lessonFaults({ lesson }: View): string[] {
  const found = isOwnLesson(lesson) && unpack(lesson);
  return typeof found === "string" ? [found] : [];
}

/** The lesson that a link or a name asks for. This needs no module, so its text can be shown early. */
export function lessonNamedBy(text: string): string | undefined {
  return shortForm(text)?.name ?? /(?:^|[#&])view\.lesson=([a-z\d-]+)(?![.\w-])/.exec(text)?.[1];
}

/** The experiment that `name` or `name/2` stands for. Nothing, if the text is not of that form. */
export function lessonExperiment(text: string): { experiment: string; view: View } | undefined {
  const { name, number = 1 } = shortForm(text) ?? {};
  if (!name) return undefined;
  const lesson = findLesson(name);
  if (!lesson) {
    const names = course.map((lesson) => lesson.name).join(", ");
    throw new Error(
      `"${name}" is not a lesson, and if it is a link it was cut short. The lessons are ${names}.`,
    );
  }
  const { experiments } = lesson.file;
  const chosen = experiments[number - 1];
  if (!chosen)
    throw new Error(`The lesson ${name} has experiments 1 to ${experiments.length}, not ${number}.`);
  return { experiment: JSON.stringify(chosen.experiment), view: { ...chosen.view, lesson: name } };
}
