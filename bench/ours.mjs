// Does one assignment through the module and the call that the page uses, and prints the figure.
import { assignment, cpuSeconds, idxOf, updatesASecond } from "./workloads.mjs";

/** @type {typeof import("../cli/engine.ts")} */
const { openLab } = await import(new URL("../lib/engine.js", import.meta.url).href);

const { task, visible, hidden, batch, rate, updates, steps, bytes } = assignment();

/**
 * @param {number} updates
 * @param {object} measure
 */
function labOf(updates, measure) {
  const experiment = {
    data: { file: "rows" },
    model: { kind: "rbm", hidden, init: { visible_bias: task === "ais" ? "data" : "zero" } },
    training: { updates, batch, rate },
    measure,
    runs: [{ rule: "pcd" }],
  };
  return openLab(JSON.stringify(experiment), { data: idxOf(bytes, visible) });
}

const unmeasured = () => labOf(updates, { every: updates, likelihood: "none" });

const train = () => updatesASecond(unmeasured(), updates);

/** @param {object} measure */
function measuresASecond(measure) {
  const lab = labOf(0, measure);
  lab.start(0).step(0);
  return 1 / cpuSeconds(() => lab.start(0).step(0));
}

/**
 * The additions in one update's six products. The chains are taken to have as many units on as the data,
 * under the parameters of half way through.
 */
function additionsAnUpdate() {
  const run = unmeasured().start(0);
  run.step(updates / 2);
  const result = run.result(false);
  while (!result.advance());
  /** @type {{ weights: number[][], hidden_bias: number[] }} */
  const { weights, hidden_bias } = JSON.parse(result.text()).parameters;
  let [visibleOn, hiddenOn] = [0, 0];
  for (let row = 0; row < batch; row++) {
    const on = [...Array(visible).keys()].filter((unit) => bytes[row * visible + unit]);
    visibleOn += on.length;
    for (const [unit, bias] of hidden_bias.entries()) {
      hiddenOn += 1 / (1 + Math.exp(-on.reduce((input, pixel) => input + weights[unit][pixel], bias)));
    }
  }
  // Three passes up, two for the statistics, and one down.
  return 5 * visibleOn * hidden + hiddenOn * visible;
}

const TASKS = {
  train,
  additions: () => additionsAnUpdate() * train(),
  "log-z": () => measuresASecond({ likelihood: "exact" }),
  ais: () => measuresASecond({ likelihood: "ais", ais_chains: batch, ais_steps: steps }),
};

console.log(TASKS[task]());
