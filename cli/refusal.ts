/** The request cannot be met, and the message says why. The command line exits with 2. */
export class Refusal extends Error {
  override name = "Refusal";
}

/** Output could not be written. The command line exits with 1. */
export class WriteFailure extends Error {
  override name = "WriteFailure";

  constructor(target: string, error: unknown) {
    super(`cannot write ${target}: ${causeOf(error)}`);
  }
}

/** The module refuses with a plain Error. Traps, system errors and our own bugs have other classes or a code. */
export function isRefusal(error: unknown): error is Error {
  return error instanceof Refusal || (error instanceof Error && error.name === "Error" && !("code" in error));
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "part of its path is not a folder",
  EEXIST: "a file has that name",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
  EADDRINUSE: "it is in use",
};

function causeOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return CAUSES[code ?? ""] ?? message;
}

/** A system error about something that the user named. */
export function cannot(action: string, error: unknown): Refusal {
  return new Refusal(`cannot ${action}: ${causeOf(error)}`);
}
