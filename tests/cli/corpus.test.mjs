import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openLab, run, withModel } from "../../lib/engine.js";
import { CASES } from "../corpus.mjs";

for (const { name, file, link, model, data, testData, trained, imported } of CASES) {
  test(`the stored file, link and model of ${name} give their fingerprints in WebAssembly`, async () => {
    assert.equal((await run(file, { jobs: 1 })).fingerprint, trained);
    assert.equal(
      (await run(link, { jobs: 1, data: link.includes("data.hash=") ? data : undefined })).fingerprint,
      trained,
    );
    assert.equal(
      openLab(withModel(file, model, { layout: "hidden-visible" }), { data, testData })
        .start(0)
        .progress().fingerprint,
      imported,
    );
  });
}

for (const { name, file } of CASES.filter(({ name }) => name.startsWith("checkpoints-"))) {
  test(`the stored checkpoints of ${name} end as unbroken runs do`, async () => {
    for (const [task, { fingerprint }] of (await run(file, { jobs: 1 })).results.entries()) {
      const stored = readFileSync(join(file, "..", "checkpoints", `task-${task}.checkpoint`));
      const resumed = openLab(file).restore(task, stored);
      assert.equal(resumed.progress().update, 60);
      resumed.step(60);
      assert.equal(resumed.progress().fingerprint, fingerprint);
    }
  });
}
