// Prints the updates a second of a neural energy, through the module that the page uses.
import { updatesASecond } from "./workloads.mjs";

/** @type {typeof import("../cli/engine.ts")} */
const { openLab } = await import(new URL("../lib/engine.js", import.meta.url).href);

const { rule, batch, updates } = JSON.parse(process.argv[2]);
const chains = { k: 10, sampler: { kind: "langevin", step: 0.1, corrected: false } };
const experiment = {
  data: { name: "ring" },
  model: { kind: "neural" },
  training: { updates, batch, rate: 0.01, schedule: "linear", optimiser: "adam" },
  measure: { every: updates, likelihood: "none" },
  runs: [{ rule, ...(rule === "cd" ? chains : {}) }],
};
console.log(updatesASecond(openLab(JSON.stringify(experiment)), updates));
