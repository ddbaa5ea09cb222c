// A static server for the built page, reachable from this machine only.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";

export const USUAL_PORT = 8080;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webp": "image/webp",
  ".wasm": "application/wasm",
};

async function respond(site: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname } = new URL(request.url ?? "/", "http://localhost");
  const path = join(site, decodeURIComponent(pathname), pathname.endsWith("/") ? "index.html" : "");
  const file = await stat(path);
  if (!path.startsWith(site) || !file.isFile()) throw new Error("not part of the site");
  response.writeHead(200, {
    "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    "content-length": file.size,
    "cache-control": "no-cache",
  });
  await pipeline(createReadStream(path), response);
}

function listen(site: string, port: number): Promise<string> {
  const server = createServer((request, response) => {
    respond(site, request, response).catch(() => {
      if (!response.headersSent) response.writeHead(404).end("Not found\n");
    });
  });
  return new Promise((resolve, reject) => {
    server.once("error", reject);
    server.listen(port, "127.0.0.1", () =>
      resolve(`http://localhost:${(server.address() as AddressInfo).port}/`),
    );
  });
}

/** Serves a folder, whose path ends in a separator, and returns its address. With no port given, any free one will do. */
export function serve(site: string, port?: number): Promise<string> {
  return port === undefined ? listen(site, USUAL_PORT).catch(() => listen(site, 0)) : listen(site, port);
}
