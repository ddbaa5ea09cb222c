import { lessons } from "virtual:assets";
import type { Edit, View } from "../engine/core.ts";
import { shortForm } from "./lesson-name.ts";

export interface Lesson {
  name: string;
  title: string;
  chapter: string;
  question: string;
  answer?: string;
  /** The text, with formulas in MathML. It comes from the build, never from a user. */
  html: string;
  experiments: { name: string; experiment: object; view?: View }[];
  tries: { label: string; effect?: string; edits: Edit[] }[];
}

export const FIRST_LESSON = "cd-against-pcd";

export const course: Lesson[] = lessons;

export function findLesson(name: string | undefined): Lesson | undefined {
  return course.find((lesson) => lesson.name === name);
}

/** The lesson that a link or a name asks for. This needs no module, so its text can be shown early. */
export function lessonNamedBy(text: string): string | undefined {
  return shortForm(text)?.name ?? /(?:^|[#&])view\.lesson=([a-z\d-]+)/.exec(text)?.[1];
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
  const chosen = lesson.experiments[number - 1];
  if (!chosen)
    throw new Error(`The lesson ${name} has experiments 1 to ${lesson.experiments.length}, not ${number}.`);
  return { experiment: JSON.stringify(chosen.experiment), view: { ...chosen.view, lesson: name } };
}
