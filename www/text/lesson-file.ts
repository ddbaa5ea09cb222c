// A lesson as it is written, and as it is shown. docs/lessons.md describes the format.
import type { Edit, View } from "../../build/wasm/cd_playground.js";

export interface LessonExperiment {
  name?: string;
  experiment: object;
  view?: View;
}

export interface Try {
  label: string;
  effect?: string;
  edits: Edit[];
}

export interface Goal {
  run?: number;
  measure?: string;
  above?: number;
  below?: number;
}

export interface LessonFile {
  title?: string;
  chapter?: string;
  order?: number;
  text?: string;
  experiments: LessonExperiment[];
  tries?: Try[];
  question?: string;
  answer?: string;
  goal?: Goal;
  references?: string[];
}

/** Its Markdown, as HTML. */
export interface Prose {
  text: string;
  question: string;
  answer: string;
  /** One for each try. */
  effects: string[];
  references: string[];
}
