// Builds the static site in dist/ from www/ and the module in build/wasm.
// Everything is a classic script, which loads from any path, a sandboxed frame or file://.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import lzma from "lzma-native";
import { build } from "vite";
import { buildGuide } from "./build-guide.mjs";
import { readLessons } from "./lessons.mjs";
import { root } from "./shell.mjs";

const DIST = join(root, "dist");
const NOTICE =
  "/*! cd-playground (MIT). Includes Lit (BSD-3-Clause, Google LLC), idb-keyval (Apache-2.0, Jake Archibald), qrcode-generator (MIT, Kazuhiko Arase) and xz-decompress (MIT, Tim Perry and Steven Sanderson). */";
const TEXT_NOTICE =
  "/*! cd-playground (MIT). Includes marked (MIT, MarkedJS and Christopher Jeffrey), KaTeX (MIT, Khan Academy and others) and DOMPurify (Apache-2.0, Cure53). */";

/**
 * A script that hands these compressed bytes to the page.
 * @param {string} name
 * @param {Uint8Array} packed
 */
const carrier = (name, packed) =>
  `(self.cdPlaygroundData ??= {})["${name}"] = "${Buffer.from(packed).toString("base64")}";\n`;

/**
 * One minified script, in which `virtual:assets` exports the given values.
 * @param {string} entry
 * @param {Record<string, unknown>} assets
 */
async function bundle(entry, assets = {}) {
  /** @type {import("vite").Plugin} */
  const plugin = {
    name: "assets",
    enforce: "pre",
    resolveId: (id) => (id === "virtual:assets" ? `\0${id}` : undefined),
    load: (id) =>
      id === "\0virtual:assets"
        ? Object.entries(assets)
            .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
            .join("\n")
        : undefined,
    // Vite would otherwise inline a second copy of the module, for a default that is never used.
    transform: (code, id) =>
      id.endsWith("cd_playground.js")
        ? code.replace(/new URL\([^)]*import\.meta\.url\)/, "undefined")
        : undefined,
  };
  const results = await build({
    root,
    configFile: false,
    logLevel: "warn",
    plugins: [plugin],
    build: { write: false, target: "es2022", lib: { entry, formats: ["iife"], name: "exported" } },
  });
  const [result] = [results].flat();
  if (!result || !("output" in result)) throw new Error(`Vite made nothing of ${entry}.`);
  return result.output[0].code;
}

/** The module's name holds its hash, so that a cache cannot pair it with another build's bindings. */
async function moduleScript() {
  const bytes = readFileSync(join(root, "build", "wasm", "cd_playground_bg.wasm"));
  const name = `module-${createHash("sha256").update(bytes).digest("hex").slice(0, 10)}`;
  // xz is a quarter smaller than gzip on this module, which repays its decoder many times.
  const packed = await buffer(lzma.createCompressor().end(bytes));
  return { name, script: carrier(name, packed) };
}

/**
 * The element, without the module.
 * @param {string} moduleName
 * @param {object[]} lessons
 */
async function pageScript(moduleName, lessons) {
  const workerScript = await bundle("www/engine/worker.ts");
  const code = await bundle("www/main.ts", { moduleName, lessons, workerScript });
  // The name lets the script read its own text, for "Download as one file", without a request.
  return `(function cdPlaygroundScript() {\n${NOTICE}\n${code}\n})();\n`;
}

/** A function, so that the page can read its text too. */
async function textScript() {
  const code = await bundle("www/text/main.ts");
  return `self.cdPlaygroundText = function () {\n${TEXT_NOTICE}\n${code}\nreturn exported;\n};\n`;
}

export async function buildPage() {
  const lessons = await readLessons();
  const module = await moduleScript();
  const script = await pageScript(module.name, lessons);

  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(join(DIST, "data"), { recursive: true });
  // The site's own pages load the two apart, so that they paint before the module arrives.
  writeFileSync(join(DIST, "page.js"), script);
  writeFileSync(join(DIST, `${module.name}.js`), module.script);
  writeFileSync(join(DIST, "cd-playground.js"), module.script + script);
  writeFileSync(
    join(DIST, "lessons.json"),
    JSON.stringify(lessons.map(({ name, file }) => ({ name, ...file }))),
  );
  writeFileSync(join(DIST, "data", "lesson-text.js"), await textScript());
  for (const file of readdirSync(join(root, "www", "data")).filter((name) => /\.(bits|csv)$/.test(name))) {
    const name = parse(file).name;
    const gzipped = gzipSync(readFileSync(join(root, "www", "data", file)), { level: 9 });
    writeFileSync(join(DIST, "data", `${name}.js`), carrier(name, gzipped));
  }
  const page = readFileSync(join(root, "index.html"), "utf8").replace("module.js", `${module.name}.js`);
  writeFileSync(join(DIST, "index.html"), page);
  writeFileSync(join(DIST, "embed.html"), page.replace('mode="page"', 'mode="frame"'));
  cpSync(join(root, "www", "data", "README.md"), join(DIST, "data", "README.md"));
  cpSync(join(root, "examples", "course"), join(DIST, "examples", "course"), { recursive: true });
  buildGuide(DIST, lessons);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildPage();
