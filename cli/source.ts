// Finds the experiment that an argument names, and the data that it needs.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { shortForm } from "../www/state/lesson-name.ts";
import { carry, edit, maxFileBytes, type Opened, open, packaged, pair, textOf } from "./core.ts";
import { stat } from "./files.ts";
import { cannot, Refusal } from "./refusal.ts";

export interface Source {
  opened: Opened;
  data?: Uint8Array;
  /** The files that it was read from. */
  paths: string[];
}

/** A file's path, or its bytes. */
type Given = string | Uint8Array;

interface Lesson {
  name: string;
  title: string;
  experiments: { experiment: unknown; view?: Opened["view"] }[];
}

export function lessons(): Lesson[] {
  return JSON.parse(readFileSync(packaged("dist/lessons.json"), "utf8"));
}

function readBytes(path: string): Uint8Array {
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

/** Opens a file, a link, JSON text or a lesson. `data` and `test` stand in for the files that it names. */
export function load(argument: string, data?: Given, test?: Given): Source {
  const isFile = stat(argument)?.isDirectory() === false;
  const text = isFile ? textOf(readBytes(argument)) : argument;
  const opened = isFile || /[#={%]|:\/\//.test(text) ? openText(text) : openLesson(text);
  const files = dataFiles(opened, isFile ? dirname(argument) : ".", data, test);
  const [first, second] = files.map((file) => (typeof file === "string" ? readBytes(file) : file));
  const paths = [argument, ...files.filter((file) => typeof file === "string")];
  return { opened, data: second ? pair(first, second) : first, paths };
}

/** A path means nothing on another machine, so a file's data is carried along, or else named by its hash. */
export function portable(source: Source): Source {
  const { opened, data } = source;
  if (opened.needs?.kind !== "file" || !data) return source;
  const carried = open(edit(opened.experiment, carry(opened.experiment, data)));
  return { ...source, opened: { ...carried, view: opened.view }, data: carried.needs && data };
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
