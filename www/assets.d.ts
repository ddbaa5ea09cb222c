/** What scripts/build-page.mjs compiles in. */
declare module "virtual:assets" {
  /** The name of the script that carries the WebAssembly module, and its key in `cdPlaygroundData`. */
  export const moduleName: string;
  export const workerScript: string;
  export const lessons: import("./state/lessons.ts").Lesson[];
}

/** The function that the build wraps around the whole script. */
declare function cdPlaygroundScript(): void;
