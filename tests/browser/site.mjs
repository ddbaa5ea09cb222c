// A server for dist/, and the answers that browsers are compared with.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import * as core from "../../build/wasm/cd_playground.js";
import { root } from "../../scripts/shell.mjs";

core.initSync({ module: readFileSync(join(root, "build", "wasm", "cd_playground_bg.wasm")) });

export { core };

export const SMALL = {
  seed: 7,
  repeats: 2,
  data: { name: "bars-and-stripes", size: 3 },
  model: { kind: "rbm", hidden: 5 },
  training: { updates: 300, rate: 0.1, batch: 4 },
  runs: [{ rule: "cd" }, { rule: "pcd", k: 2 }, { rule: "exact" }],
};

export const ENDLESS = {
  ...SMALL,
  training: { updates: 50_000_000, rate: 0.01 },
  measure: { every: 100_000 },
};

export function fragmentOf(experiment, view = {}) {
  return core.link(JSON.stringify(experiment), view);
}

/** Trains in Node, each run in one call, with none of the page's code. */
export function fingerprintInNode(experiment, data) {
  const lab = new core.Lab(typeof experiment === "string" ? experiment : JSON.stringify(experiment), data);
  const results = new core.Results(lab);
  for (let task = 0; task < lab.about().tasks; task++) {
    const run = lab.start(task);
    run.step(lab.task(task).updates);
    results.add(run.progress());
  }
  return results.fingerprint();
}

const FOLDER = "/some/deep/path/";

/** As unhelpful as a course server: no CORS headers, and a type only for pages and scripts. */
export async function serve() {
  const pages = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const page = pages.get(pathname);
    if (page) return response.writeHead(200, { "content-type": "text/html", ...page.headers }).end(page.html);
    const name = pathname.replace(/\/$/, "/index.html").slice(FOLDER.length);
    const file =
      pathname.startsWith(FOLDER) && (await readFile(join(root, "dist", name)).catch(() => undefined));
    const type = { ".html": "text/html", ".js": "text/javascript" }[extname(name)] ?? "text/plain";
    response.writeHead(file ? 200 : 404, { "content-type": type }).end(file || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    url: origin + FOLDER,
    script: `<script src="${origin}${FOLDER}cd-playground.js"></script>`,
    /** Serves a host page, and gives its address. */
    host(body, headers = {}) {
      const path = `/host-${pages.size}.html`;
      const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><body>${body}`;
      pages.set(path, { html, headers });
      return origin + path;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function attribute(text) {
  return text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
}

export function element(experiment, attributes = "") {
  return `<cd-playground experiment="${attribute(JSON.stringify(experiment))}" ${attributes}></cd-playground>`;
}

/** Too varied to be packed into a link. */
export function largeTable() {
  const random = seededRandom(1);
  const bit = () => Number(random() > 0.5);
  return Array.from({ length: 3000 }, () => Array.from({ length: 100 }, bit).join(",")).join("\n");
}

/** Numbers from 0 up to 1, the same for each seed. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export const POINTS = {
  data: { rows: [[-1], [0], [1.5]] },
  model: { kind: "gaussian" },
  training: { updates: 50, rate: 0.1 },
  runs: [{ rule: "cd" }],
};
