// Joins a task's result to its trace, which only the gathered results keep.
import type { Results } from "./core.ts";
import type { Sink } from "./files.ts";
import type { Finished } from "./task.ts";

const KEY = '"trace":';
const EMPTY = "[]";

export function writeResult(results: Results, finished: Finished, sink: Sink): void {
  let isFirst = true;
  finished.writeJson((piece) => {
    // The empty trace follows a few short values, in which any quotation mark is escaped.
    const end = isFirst ? Buffer.from(piece).indexOf(KEY + EMPTY) + KEY.length : 0;
    if (isFirst) {
      sink(piece.subarray(0, end));
      results.writeTrace(finished.task, sink);
    }
    sink(piece.subarray(isFirst ? end + EMPTY.length : 0));
    isFirst = false;
  });
}
