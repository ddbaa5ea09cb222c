// node scripts/pin-corpus.mjs [--checkpoints] EXPERIMENT.json...: adds each to tests/corpus/, with what it gives today.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Failure, main, root, say } from "./shell.mjs";

/** @type {typeof import("../cli/engine.ts")} */
const engine = await import(new URL("../lib/engine.js", import.meta.url).href);

/**
 * Each task's state half way through.
 * @param {import("../cli/engine.ts").Lab} lab
 * @param {string} folder
 */
function pinCheckpoints(lab, folder) {
  mkdirSync(join(folder, "checkpoints"));
  for (let task = 0; task < lab.about().tasks; task++) {
    const run = lab.start(task);
    run.step(Math.floor(lab.task(task).updates / 2));
    writeFileSync(join(folder, "checkpoints", `task-${task}.checkpoint`), run.checkpoint());
  }
}

/** @param {string} file */
async function pin(file) {
  const name = basename(file, ".json");
  const { experiment, fingerprint } = await engine.run(file);
  const folder = join(root, "tests", "corpus", String(experiment.v), name);
  if (existsSync(folder)) throw new Failure(`${name} is pinned already, and a pinned case never changes.`);
  mkdirSync(folder, { recursive: true });

  /** @param {"file" | "test_file"} key @param {string} copy */
  const keep = (key, copy) => {
    const path = experiment.data[key];
    if (!path) return undefined;
    const bytes = readFileSync(resolve(dirname(file), path));
    writeFileSync(join(folder, copy), bytes);
    experiment.data[key] = copy;
    return bytes;
  };
  const files = { data: keep("file", "data"), testData: keep("test_file", "test-data") };
  // The file states every default and the link none, so the two agree only while the defaults stand.
  const stored = join(folder, "experiment.json");
  writeFileSync(stored, `${JSON.stringify(experiment)}\n`);
  writeFileSync(join(folder, "link.txt"), `${engine.link(stored, { base: "https://example.org/" })}\n`);

  const [first] = (await engine.run(stored)).results;
  if (!first) throw new Failure(`${name} has no result.`);
  const model = engine.modelFile(first);
  writeFileSync(join(folder, "model.npz"), model);
  const imported = engine.openLab(engine.withModel(stored, model), files).start(0).progress().fingerprint;
  writeFileSync(join(folder, "fingerprints.json"), `${JSON.stringify({ trained: fingerprint, imported })}\n`);
  if (process.argv.includes("--checkpoints")) pinCheckpoints(engine.openLab(stored), folder);
  say(`Pinned ${name}: ${fingerprint}`);
}

await main(async () => {
  const files = process.argv.slice(2).filter((argument) => argument !== "--checkpoints");
  if (files.length === 0) throw new Failure("Name the experiment files to pin.");
  for (const file of files) await pin(file);
});
