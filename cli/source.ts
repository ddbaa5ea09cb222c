// Finds the experiment that an argument names, and the data that it needs.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isOwnLesson, shortForm } from "../www/state/lesson-name.ts";
import type { LessonFile } from "../www/text/lesson-file.ts";
import {
  carry,
  edit,
  lessonLink,
  maxFileBytes,
  type Opened,
  open,
  packaged,
  packLesson,
  pair,
  readLesson,
  textOf,
  type View,
} from "./core.ts";
import { stat } from "./files.ts";
import { cannot, Refusal } from "./refusal.ts";

export interface Source {
  opened: Opened;
  data?: Uint8Array;
  /** The files that it was read from. */
  paths: string[];
  /** Where the data files of a lesson's file are looked for. */
  folder?: string;
  /** That lesson's experiments, once they have been made portable. */
  others?: Source[];
}

/** A file's path, or its bytes. */
type Given = string | Uint8Array;

type Lesson = LessonFile & { name: string };

export function lessons(): Lesson[] {
  return JSON.parse(readFileSync(packaged("dist/lessons.json"), "utf8"));
}

/** The lesson that a view names or carries. */
export function lessonOf({ lesson }: View): LessonFile | undefined {
  if (isOwnLesson(lesson)) return JSON.parse(readLesson(lesson));
  const { name, ...file } = lessons().find(({ name }) => name === lesson) ?? {};
  return name === undefined ? undefined : (file as LessonFile);
}

export function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > maxFileBytes())
      throw new Error(`it is over the limit of ${maxFileBytes() / 1e6} MB`);
    return readFileSync(path);
  } catch (error) {
    throw cannot(`read ${path}`, error);
  }
}

function openLesson(argument: string): Opened {
  const { name, number } = shortForm(argument) ?? { name: argument, number: 1 };
  const all = lessons();
  const lesson = all.find((candidate) => candidate.name === name);
  if (!lesson) {
    const names = all.map((candidate) => candidate.name).join(", ");
    const cause = stat(argument) ? "is a folder, not" : "is not";
    const cut = argument.includes("#") ? " If it is a link, it was cut short." : "";
    throw new Refusal(`"${argument}" ${cause} a file, a link or a lesson.${cut} The lessons are ${names}`);
  }
  const chosen = lesson.experiments[number - 1];
  if (!chosen)
    throw new Refusal(`${name} has no experiment ${number}; its last is ${lesson.experiments.length}`);
  return { ...open(JSON.stringify(chosen.experiment)), view: { ...chosen.view, lesson: name } };
}

function openText(text: string): Opened {
  return shortForm(text) ? openLesson(text) : open(text);
}

/** The data file and any held-out file, or none if they are not needed or not to be had. */
function dataFiles({ needs }: Opened, folder: string, data?: Given, test?: Given): Given[] {
  if (data !== undefined && (!needs || needs.kind === "bundled")) {
    throw new Refusal("a data file was given, but the experiment has neither data.file nor data.hash");
  }
  if (test !== undefined && !needs?.test_file) {
    throw new Refusal("a file of held-out rows was given, but the experiment has no data.test_file");
  }
  if (needs?.kind === "bundled") {
    const [table, images] = ["csv", "bits"].map((type) => packaged(`www/data/${needs.name}.${type}`));
    return [existsSync(table) ? table : images];
  }
  const beside = (name?: string) => (needs?.kind === "file" && name ? resolve(folder, name) : undefined);
  const [first, second] = [data ?? beside(needs?.name), test ?? beside(needs?.test_file)];
  return first === undefined ? [] : second === undefined ? [first] : [first, second];
}

/** Reads the files that an experiment names, from `folder`. `data` and `test` stand in for them. */
export function withData(opened: Opened, folder: string, data?: Given, test?: Given): Source {
  const files = dataFiles(opened, folder, data, test);
  const [first, second] = files.map((file) => (typeof file === "string" ? readBytes(file) : file));
  const paths = files.filter((file) => typeof file === "string");
  return { opened, data: second ? pair(first, second) : first, paths };
}

/** Opens a file, a link, JSON text or a lesson. */
export function load(argument: string, data?: Given, test?: Given): Source {
  const isFile = (path: string): boolean => stat(path)?.isDirectory() === false;
  const [, stem = "", number] = /^(.+)\/([1-9]\d{0,3})$/.exec(argument) ?? [];
  const path = [argument, stem].find(isFile);
  if (path === undefined) {
    return withData(
      /[#={%]|:\/\//.test(argument) ? openText(argument) : openLesson(argument),
      ".",
      data,
      test,
    );
  }
  const text = textOf(readBytes(path));
  const opened = path === stem ? open(lessonLink(text, Number(number) - 1)) : openText(text);
  const source = withData(opened, dirname(path), data, test);
  const folder = text.trimStart().startsWith("{") ? dirname(path) : undefined;
  return { ...source, paths: [path, ...source.paths], folder };
}

function carried(source: Source): Source {
  const { opened, data } = source;
  if (opened.needs?.kind !== "file" || !data) return source;
  const carried = open(edit(opened.experiment, carry(opened.experiment, data)));
  return { ...source, opened: { ...carried, view: opened.view }, data: carried.needs && data };
}

/** A path means nothing on another machine, so a file's data is carried along, or else named by its hash. */
export function portable(source: Source): Source {
  const { opened, folder } = source;
  const own = carried(source);
  const lesson = folder !== undefined && isOwnLesson(opened.view.lesson) && lessonOf(opened.view);
  if (!lesson) return own;
  const others = lesson.experiments.map(({ experiment }) => {
    const other = open(JSON.stringify(experiment));
    return carried(other.hash === opened.hash ? { ...source, opened: other } : withData(other, folder));
  });
  const experiments = lesson.experiments.map((entry, index) => ({
    ...entry,
    experiment: JSON.parse(others[index].opened.experiment),
  }));
  const view = { ...opened.view, lesson: packLesson(JSON.stringify({ ...lesson, experiments })) };
  return { ...own, opened: { ...own.opened, view }, others };
}

/** Only a link can be made without the file that a hash names. */
export function complete(source: Source): Source {
  const { needs } = source.opened;
  if (!needs || source.data) return source;
  const test = needs.test_file ? `, and ${needs.test_file} with --test-data FILE` : "";
  throw new Refusal(
    `the experiment names its data by the hash ${needs.name}; give that file with --data FILE${test}`,
  );
}
