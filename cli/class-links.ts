// The links that verify is given: one by one, or in a class's file.
import { textOf } from "./core.ts";
import { stat } from "./files.ts";
import { Refusal } from "./refusal.ts";
import { readBytes } from "./source.ts";
import { tell } from "./terminal.ts";

const LINK_START = /[a-z]+:\/\/|#?[a-z][\w.-]*=[^\s,;]/i;
const NAMES_LINKS = /\b(links?|url)\b/i;
const LINK_COLUMN = /(^|[,;\t])[" ]*(links?|url)[" ]*($|[,;\t])/i;
const HAS_WORDS = /[\p{L}\p{N}]/u;

export interface Entry {
  /** Its place among the arguments, or its file and line. */
  source: string;
  /** What stands before the link on its line, or else after it, such as a student's name. */
  name: string;
  link: string;
}

function entryOf(source: string, line: string): Entry {
  const start = Math.max(line.search(LINK_START), 0);
  // A spreadsheet quotes a link that has commas, and may have more columns after it.
  const [cell] = line.slice(start).split(/["\s;]/);
  const link = cell.replace(/(&v=\d+),.*/, "$1") || line;
  const sides = LINK_START.test(line) ? [line.slice(0, start), line.slice(start + link.length)] : [];
  const names = sides.map((side) => side.replaceAll('"', "").replace(/^[\s,;>)]+|[\s,;:<(]+$/g, ""));
  return { source, name: names.find(Boolean) ?? "", link };
}

/** How many lines are a header, which speaks of links above the first one, and its titles. */
function headerLength(file: string, lines: string[]): number {
  const first = lines.findIndex((line) => LINK_START.test(line) || NAMES_LINKS.test(line));
  if (first < 0 || LINK_START.test(lines[first])) return 0;
  // "Ann, link to follow" reads as a header too, so all but a plain one is named.
  for (const [index, line] of lines.slice(0, first + 1).entries()) {
    if (HAS_WORDS.test(line) && !LINK_COLUMN.test(line)) {
      tell(
        `${file}:${index + 1} is taken as a ${index < first ? "title" : "header"}, and not marked: ${line}`,
      );
    }
  }
  return first + 1;
}

export function entries(operand: string, index: number): Entry[] {
  if (stat(operand)?.isDirectory() !== false && /[#=]/.test(operand)) {
    return [{ source: `link ${index + 1}`, name: "", link: operand }];
  }
  const lines = textOf(readBytes(operand)).split(/\r\n?|\n/);
  const start = headerLength(operand, lines);
  const found = lines.flatMap((line, index) =>
    index >= start && HAS_WORDS.test(line) ? [entryOf(`${operand}:${index + 1}`, line)] : [],
  );
  if (found.length === 0) throw new Refusal(`${operand} holds no links`);
  return found;
}
