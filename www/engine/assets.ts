// The WebAssembly module and the data sets. Both travel inside scripts, which no host or sandbox blocks.
import { moduleName } from "virtual:assets";
import { instantiate, type Opened } from "./core.ts";
import { recall } from "./storage.ts";

declare global {
  /** The module and the data sets that have arrived, by name: gzipped, in base64. */
  var cdPlaygroundData: Record<string, string> | undefined;
}

/** Empty when the script is inline. */
const scriptAddress = (document.currentScript as HTMLScriptElement | null)?.src ?? "";

/** The folder that this script came from. */
export const siteAddress = /^(https?|file):/.test(scriptAddress)
  ? new URL(".", scriptAddress).href
  : undefined;

/** A download that failed, and may succeed if it is tried again. */
export class DownloadError extends Error {}

function carried(name: string): string | undefined {
  return new Map(Object.entries(globalThis.cdPlaygroundData ?? {})).get(name);
}

/** Runs the script at `address`, unless what it carries under `name` is here already. */
async function download(name: string, address: () => URL, what: string): Promise<Uint8Array<ArrayBuffer>> {
  if (!carried(name)) {
    const script = Object.assign(document.createElement("script"), { src: address().href });
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
  }
  const base64 = carried(name);
  if (!base64) throw new DownloadError(`${what} could not be loaded from ${address()}.`);
  return unpack(base64);
}

/** The text of cd-playground.js: the module, and then this script. */
export function standaloneScript(): string {
  const module = `(self.cdPlaygroundData ??= {})["${moduleName}"] = "${carried(moduleName)}";`;
  return `${module}\n(${cdPlaygroundScript})();`;
}

async function unpack(base64: string): Promise<Uint8Array<ArrayBuffer>> {
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) packed[index] = binary.charCodeAt(index);
  // Not through a Blob: WebKit cannot read one back in a sandboxed frame.
  const source = new ReadableStream<BufferSource>({
    start(controller) {
      controller.enqueue(packed);
      controller.close();
    },
  });
  return new Uint8Array(
    await new Response(source.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );
}

const TOO_OLD =
  "This browser cannot run the playground, which needs WebAssembly with SIMD: " +
  "Chrome 111, Firefox 114, Safari 16.4 or later.";
const FORBIDDEN =
  "This site's content security policy forbids WebAssembly. Add 'wasm-unsafe-eval' to its script-src.";

async function compile(): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== "object" || typeof DecompressionStream !== "function") throw new Error(TOO_OLD);
  const bytes = await download(moduleName, () => new URL(`${moduleName}.js`, siteAddress), "The engine");
  try {
    const module = await WebAssembly.compile(bytes);
    await instantiate({ module_or_path: module });
    return module;
  } catch (cause) {
    if (/security.policy|CSP|unsafe-eval/i.test(String(cause))) throw new Error(FORBIDDEN, { cause });
    throw new Error(
      cause instanceof WebAssembly.CompileError ? TOO_OLD : `The engine could not start: ${cause}`,
    );
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Makes the core's exports callable. All elements and workers share the one module. */
export function loadCore(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

const bundled = new Map<string, Promise<Uint8Array>>();
const ownFiles = new Map<string, Uint8Array>();

/** Holds a user's file under the name by which experiments ask for it. */
export function keepFile(name: string, bytes: Uint8Array): void {
  ownFiles.set(name, bytes);
}

function dataAddress(name: string, home: string | undefined): URL {
  const site = siteAddress ?? home;
  if (!site) throw new Error(`This file does not carry the data set "${name}". The full playground has it.`);
  return new URL(`data/${encodeURIComponent(name)}.js`, site);
}

/** The bytes, or nothing if they are a file that the user has yet to choose. `home` serves a bundled script. */
export async function findData(
  { kind, name }: NonNullable<Opened["needs"]>,
  home?: string,
): Promise<Uint8Array | undefined> {
  if (kind !== "bundled" && !carried(name)) {
    const bytes = ownFiles.get(name) ?? (kind === "hash" ? await recall<Uint8Array>(name) : undefined);
    if (bytes) keepFile(name, bytes);
    return bytes;
  }
  let bytes = bundled.get(name);
  if (!bytes) {
    bytes = download(name, () => dataAddress(name, home), `The data set "${name}"`);
    bundled.set(name, bytes);
    bytes.catch(() => bundled.delete(name));
  }
  return bytes;
}
