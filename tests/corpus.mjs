// The stored cases of every format version. See docs/compatibility.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../scripts/shell.mjs";

const within = (folder) => readdirSync(folder).map((name) => join(folder, name));

export const CASES = within(join(root, "tests", "corpus"))
  .flatMap(within)
  .map((folder) => {
    const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined);
    return {
      name: basename(folder),
      file: join(folder, "experiment.json"),
      link: String(read("link.txt")).trim(),
      model: read("model.npz"),
      data: read("data"),
      testData: read("test-data"),
      ...JSON.parse(read("fingerprints.json")),
    };
  });
