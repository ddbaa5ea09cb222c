// Reads the course in www/lessons/. Its text is set here, by the page's own code, so that no reader waits for that.
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { runnerImport } from "vite";
import { root } from "./shell.mjs";

const FOLDER = join(root, "www", "lessons");

/**
 * @typedef {import("../www/text/lesson-file.ts").LessonFile} LessonFile
 * @typedef {import("../www/text/lesson-file.ts").Prose} Prose
 * @typedef {{ name: string, file: LessonFile, prose: Prose }} Lesson
 */

/** @returns {Promise<Lesson[]>} */
export async function readLessons() {
  /** @type {{ module: { proseOf(lesson: LessonFile): Prose } }} */
  const { module } = await runnerImport(join(root, "www", "text", "prose.ts"), { root });
  const lessons = readdirSync(FOLDER).map((name) => {
    try {
      const file = JSON.parse(readFileSync(join(FOLDER, name), "utf8"));
      const prose = module.proseOf(file);
      const [, fault] = /<code class=\\"fault\\">(.*?)<\/code>/.exec(JSON.stringify(prose)) ?? [];
      if (fault) throw new Error(fault);
      return { name: parse(name).name, file, prose };
    } catch (cause) {
      throw new Error(`The lesson ${name} cannot be read: ${cause}`, { cause });
    }
  });
  return lessons.sort((a, b) => a.file.order - b.file.order);
}
