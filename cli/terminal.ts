// Results go to standard output, and all else to standard error.
import { isatty } from "node:tty";
import { writeAll } from "./files.ts";
import { WriteFailure } from "./refusal.ts";

process.stderr.on("error", () => {});
const isTerminal = isatty(1);
let isClosed = false;

/** Whether standard output has failed, or its reader, such as `head`, has all that it wants. */
export function outputIsClosed(): boolean {
  return isClosed;
}

/** It does not throw, so that models are still saved when the output is lost. */
export function write(output: string | Uint8Array): void {
  if (isClosed) return;
  try {
    // A Windows console needs Node's own conversion from UTF-8.
    if (isTerminal) process.stdout.write(output);
    else writeAll(1, typeof output === "string" ? Buffer.from(output) : output);
  } catch (error) {
    isClosed = true;
    if ((error as NodeJS.ErrnoException).code !== "EPIPE")
      fail(new WriteFailure("the output", error).message);
  }
}

/** Reports a failure, after which the command goes on but exits with 1. */
export function fail(message: string): void {
  tell(`cd-playground: ${message}`);
  process.exitCode = 1;
}

/** Labels and titles come from other people's links, and their control characters must not reach a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

export function tell(message: string): void {
  showStatus("");
  process.stderr.write(`${printable(message)}\n`);
}

/** Replaces the line that shows progress, on a terminal only. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}
