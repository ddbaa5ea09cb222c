// Synchronous writing, so that the module can stream its output and none piles up in memory.
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { WriteFailure } from "./refusal.ts";

export type Sink = (piece: Uint8Array) => void;

const RETRY_MS = 2;
const pause = new Int32Array(new SharedArrayBuffer(4));

/** Waits for a slow reader. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, RETRY_MS);
    }
  }
}

/** A failure leaves any earlier file of that name as it was. */
export function saveFile(path: string, produce: (sink: Sink) => void): void {
  const partial = `${path}.partial`;
  let failure: unknown;
  try {
    const descriptor = openSync(partial, "w");
    try {
      produce((piece) => {
        try {
          if (!failure) writeAll(descriptor, piece);
        } catch (error) {
          // Thrown through the module, it would lose its code.
          failure = error;
        }
      });
      // Otherwise a power cut could leave the new name with none of the bytes.
      if (!failure) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
      if (failure) rmSync(partial);
    }
    if (!failure) renameSync(partial, path);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    failure = error;
    if (stat(partial)?.isFile()) rmSync(partial);
  }
  if (failure) throw new WriteFailure(path, failure);
}

/** Refuses one that cannot be written in, so that no work is lost to a bad path. */
export function makeFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    throw new WriteFailure(`in ${folder}`, error);
  }
}

/** Nothing, if the path is not that of anything, or is too long to be. */
export function stat(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map(stat);
  return a?.isFile() === true && a.dev === b?.dev && a.ino === b.ino;
}
