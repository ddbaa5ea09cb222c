// The links that verify is given: one by one, or in a class's file.
import { textOf } from "./core.ts";
import { stat } from "./files.ts";
import { Refusal } from "./refusal.ts";
import { readBytes } from "./source.ts";

const LINK_START = /[a-z]+:\/\/|#?[a-z][\w.-]*=[^\s,;]/i;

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

export function entries(operand: string, index: number): Entry[] {
  if (stat(operand)?.isDirectory() !== false && /[#=]/.test(operand)) {
    return [{ source: `link ${index + 1}`, name: "", link: operand }];
  }
  const lines = textOf(readBytes(operand)).split(/\r\n?|\n/);
  // Above the links, a line with a column called "link" is a header, and any before it are titles.
  const first = lines.findIndex((line) => LINK_START.test(line) || /\b(links?|url)\b/i.test(line));
  const header = first >= 0 && !LINK_START.test(lines[first]) ? first : -1;
  const found = lines.flatMap((line, index) =>
    index > header && /[\p{L}\p{N}]/u.test(line) ? [entryOf(`${operand}:${index + 1}`, line)] : [],
  );
  if (found.length === 0) throw new Refusal(`${operand} holds no links`);
  return found;
}
