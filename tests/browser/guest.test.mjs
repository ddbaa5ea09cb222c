// The element inside someone else's page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { button, experimentOf, idle, on, site, trainToEnd, type, viewOf, visit } from "./chromium.mjs";
import { attribute, ENDLESS, element, fingerprintInNode, fragmentOf, SMALL, serve } from "./site.mjs";

const elsewhere = await serve();
after(() => elsewhere.close());

const reveal = (file) =>
  readFileSync(new URL(`../../node_modules/reveal.js/dist/${file}`, import.meta.url), "utf8");

async function lecture(t, server, slide) {
  const slides = `<div class="reveal"><div class="slides"><section>${slide}</section><section>Next</section></div></div>`;
  const page = await visit(t, server.host(`<style>${reveal("reveal.css")}</style>${slides}`));
  await page.addScriptTag({ content: reveal("reveal.js") });
  await page.evaluate(() => self.Reveal.initialize({ transition: "none" }).then(() => {}));
  return { page, state: () => page.evaluate(() => [self.Reveal.getIndices().h, self.Reveal.isPaused()]) };
}

async function hosted(t, markup) {
  const listen = `<script>self.heard = []; for (const name of ["cd-error", "cd-results"])
    document.addEventListener(name, ({ detail }) => heard.push(detail.message ?? detail.fingerprint))</script>`;
  const page = await visit(t, site.host(listen + markup + site.script));
  await idle(page);
  return { page, heard: () => page.evaluate(() => self.heard.splice(0)) };
}

const tabs = (page) => page.getByRole("group", { name: "Panels" }).getByRole("button").allInnerTexts();

test("in reveal.js, the keys that the element uses stay in it, and PageDown moves on", async (t) => {
  const { page, state } = await lecture(t, site, site.script + element(SMALL, 'controls="training.rate"'));
  const rate = page.locator('[name="training.rate"]');
  await rate.selectText();
  await page.keyboard.type("0.2");
  for (const key of ["ArrowRight", "End", "Enter"]) await page.keyboard.press(key);
  assert.equal((await experimentOf(page)).training.rate, 0.2);
  await page.getByRole("slider", { name: "Update" }).press("ArrowRight");
  await page.locator("canvas").press("ArrowRight");
  await button(page, "Step").press("Space");
  await idle(page);
  assert.equal(await on(page, (playground) => playground.position), 2);
  assert.deepEqual(await state(), [0, false]);
  await rate.press("PageDown");
  assert.deepEqual(await state(), [1, false]);
});

test("a presenter's PageDown leaves a frame, of the same origin or another", async (t) => {
  const frame = `<iframe src="${attribute(`${site.url}embed.html#${fragmentOf(SMALL)}`)}" width="700" height="450"></iframe>`;
  for (const server of [site, elsewhere]) {
    const { page } = await lecture(t, server, frame);
    await button(page.frameLocator("iframe"), "Step").click();
    await page.keyboard.press("PageDown");
    await page.waitForFunction(() => self.Reveal.getIndices().h === 1);
  }
});

test("the same experiment, set again, trains and reports again", async (t) => {
  const { page, heard } = await hosted(t, element(SMALL));
  await trainToEnd(page);
  await on(page, (playground, experiment) => Object.assign(playground, { experiment }).ready, SMALL);
  await idle(page);
  assert.deepEqual(await heard(), [fingerprintInNode(SMALL)]);
  await trainToEnd(page);
  assert.deepEqual(await heard(), [fingerprintInNode(SMALL)]);
});

test("attributes that are set or removed after loading take effect", async (t) => {
  const link = fragmentOf(SMALL, { panels: ["likelihood", "chains"] });
  const markup = `<cd-playground experiment="${attribute(link)}" panels="samples weights" controls="runs.0.k">`;
  const { page, heard } = await hosted(t, `${markup}</cd-playground>`);
  await page.locator('[name="runs[0].k"]').waitFor();
  for (let again = 0; again < 2; again++) {
    await on(page, (playground) => playground.seek(7));
    await on(page, (playground) => Object.assign(playground, { view: { at: 120, repeat: 1 } }).ready);
    await page.getByText("120 / 300").waitFor();
  }
  assert.deepEqual(await tabs(page), ["Samples", "Weights"]);
  await on(page, (playground) => {
    for (const name of ["panels", "controls"]) playground.removeAttribute(name);
  });
  assert.deepEqual(await viewOf(page), { at: 120, repeat: 1, panels: ["likelihood", "chains"] });
  assert.equal(await page.locator(".featured").count(), 0);
  assert.deepEqual(await heard(), []);
});

test("an element that is moved goes on, and one that is put back later shows what it showed", async (t) => {
  const { page } = await hosted(t, `${element(ENDLESS, 'controls="seed"')}<div id="there"></div>`);
  await type(page, "seed", "9");
  await button(page, "Play").click();
  await page.waitForFunction(() => document.querySelector("cd-playground").position > 100);
  const [before, moved, playing] = await on(page, async (playground) => {
    const { position } = playground;
    document.getElementById("there").append(playground);
    await playground.ready;
    return [position, playground.position, playground.playing];
  });
  assert.ok(moved >= before && playing);
  await on(page, async (playground) => {
    await playground.seek(50);
    playground.remove();
    await new Promise((resolve) => setTimeout(resolve, 100));
    document.body.append(playground);
  });
  await page.getByText("50 / 50,000,000").waitFor();
  assert.equal((await experimentOf(page)).seed, 9);
});

test("a misspelt panel or control, or a malformed view, is reported, and the rest opens", async (t) => {
  const { page, heard } = await hosted(t, element(SMALL, 'panels="samples wieghts"'));
  assert.match(String(await heard()), /wieghts/);
  await page.locator("canvas").first().waitFor();
  await on(page, (playground) => playground.removeAttribute("panels"));
  for (const [name, value, message] of [
    ["controls", "training.rat", /training\.rat\b/],
    ["controls", "runs.7.k", /runs\[7\]\.k/],
    ["view", "{at: 5}", /view/],
    ["view", '{"at": "soon"}', /view/],
    ["view", '{"update": 5}', /update/],
    ["view", '{"repeat": 2}', /repeat/],
    ["view", '{"options": {"likelihood.y": "1"}}', /likelihood\.y/],
  ]) {
    await on(page, (playground, [name, value]) => playground.setAttribute(name, value), [name, value]);
    await on(page, (playground) => playground.ready);
    assert.match(String(await heard()), message);
    await on(page, (playground, name) => playground.removeAttribute(name), name);
  }
  await on(page, (playground) => Object.assign(playground, { panels: "likelihood density" }).ready);
  assert.deepEqual(await heard(), []);
});

test("a failed download of data or of the module offers Retry", async (t) => {
  for (const file of ["**/data/digits.js", "**/module-*.js"]) {
    const page = await visit(t, "about:blank");
    await page.route(file, (route) => route.abort());
    await page.goto(`${site.url}embed.html#${fragmentOf({ ...SMALL, data: { name: "digits" } })}`);
    assert.match(await page.getByRole("alert").innerText(), /could not be loaded/);
    await page.unroute(file);
    await button(page, "Retry").click();
    await button(page, "Start training").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
  }
});
