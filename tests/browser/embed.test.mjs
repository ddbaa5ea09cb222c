import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  button,
  experimentOf,
  idle,
  on,
  openExperiment,
  site,
  trainToEnd,
  type,
  visit,
} from "./chromium.mjs";
import { attribute, core, ENDLESS, element, fingerprintInNode, fragmentOf, SMALL, serve } from "./site.mjs";

const expected = fingerprintInNode(SMALL);
const elsewhere = await serve();
after(() => elsewhere.close());

const framed = (attributes, experiment = SMALL) =>
  `<iframe src="${attribute(`${site.url}embed.html#${fragmentOf(experiment)}`)}" width="700" height="450" ${attributes}></iframe>`;

test("a sandboxed frame from another origin trains, and loads its data", async (t) => {
  const digits = { ...SMALL, repeats: 1, data: { name: "digits" }, runs: [{ rule: "cd" }] };
  const page = await visit(
    t,
    elsewhere.host(framed('sandbox="allow-scripts"') + framed('sandbox="allow-scripts"', digits)),
  );
  assert.equal(await trainToEnd(page.frameLocator("iframe >> nth=0")), expected);
  await trainToEnd(page.frameLocator("iframe >> nth=1"));
});

test("srcdoc trains, as an embed and as the full page", async (t) => {
  for (const mode of ["", 'mode="page"']) {
    const inside = attribute(site.script + element(SMALL, mode));
    const page = await visit(
      t,
      elsewhere.host(`<iframe srcdoc="${inside}" width="900" height="500"></iframe>`),
    );
    assert.equal(await trainToEnd(page.frameLocator("iframe")), expected);
  }
});

test("a frame that loads hidden draws at full size once it is shown", async (t) => {
  const page = await visit(t, elsewhere.host(framed("hidden")));
  const frame = page.frameLocator("iframe");
  await on(frame, (playground) => playground.ready);
  await page.locator("iframe").evaluate((iframe) => iframe.removeAttribute("hidden"));
  assert.equal(await trainToEnd(frame), expected);
  assert.ok((await frame.locator("canvas").evaluate((canvas) => canvas.width)) > 600);
});

test("where a policy forbids workers, the main thread gives the same result", async (t) => {
  const policy = { "content-security-policy": "default-src 'self' 'wasm-unsafe-eval'; worker-src 'none'" };
  const page = await visit(t, site.host(site.script + element(SMALL), policy));
  assert.equal(await trainToEnd(page), expected);
  assert.equal(page.workers().length, 0);
});

test("where a policy forbids WebAssembly, the embed says what to allow", async (t) => {
  const page = await visit(
    t,
    site.host(site.script + element(SMALL), { "content-security-policy": "script-src 'self'" }),
  );
  assert.match(await page.getByRole("alert").innerText(), /wasm-unsafe-eval/);
});

test("at 700 x 450 an embed starts paused, and every panel fits with no scroll bar", async (t) => {
  const options = { viewport: { width: 700, height: 450 }, reducedMotion: "no-preference" };
  const page = await visit(t, `${site.url}embed.html#cd-against-pcd`, options);
  await idle(page);
  assert.deepEqual(await on(page, (playground) => [playground.playing, playground.position]), [false, 0]);
  for (const tab of await page.getByRole("group", { name: "Panels" }).getByRole("button").all()) {
    await tab.click();
    await idle(page);
    const boxes = await page
      .locator("canvas")
      .evaluateAll((all) => all.map((canvas) => canvas.getBoundingClientRect()));
    assert.ok(
      boxes.length > 0 && boxes.every((box) => box.right <= 700 && box.bottom <= 450 && box.width > 100),
    );
    assert.deepEqual(
      await page.locator("html").evaluate((html) => [html.scrollWidth, html.scrollHeight]),
      [700, 450],
    );
  }
  const full = await page.getByRole("link").getAttribute("href");
  assert.ok(full.startsWith(`${site.url}#`));
  assert.deepEqual(JSON.parse(core.open(full).experiment), await experimentOf(page));
});

test("the element leaves its host alone, and reports progress, results and errors", async (t) => {
  const style = "<style>* { color: red; font-size: 40px } button { display: none }</style>";
  const url = `${elsewhere.host(style + site.script + element(SMALL, 'controls="seed"'))}#host`;
  const page = await visit(t, url);
  await page.evaluate(() => {
    self.heard = {};
    for (const name of ["cd-progress", "cd-results", "cd-error"]) {
      document.addEventListener(name, ({ detail }) => Object.assign(self.heard, detail));
    }
  });
  await type(page, "seed", "8");
  await trainToEnd(page);
  await on(page, (playground) => Object.assign(playground, { experiment: { seed: -1 } }).ready);
  const heard = await page.evaluate(() => self.heard);
  assert.deepEqual([heard.update, heard.fingerprint], [300, fingerprintInNode({ ...SMALL, seed: 8 })]);
  assert.match(heard.message, /seed/);
  assert.equal(await button(page, "Play again").evaluate((play) => getComputedStyle(play).fontSize), "13px");
  assert.deepEqual([page.url(), await page.title()], [url, "Host"]);
});

test("ten elements share a bounded pool, which ends when they are removed", async (t) => {
  const ten = element(SMALL, 'style="display:inline-block;width:330px;height:280px" speed="Infinity"').repeat(
    10,
  );
  const page = await visit(t, site.host(site.script + ten + site.script), { cores: 3 });
  const train = (playground) =>
    new Promise((resolve) => {
      playground.addEventListener("cd-results", ({ detail }) => resolve(detail.fingerprint));
      playground.play();
    });
  const all = await page.locator("cd-playground").all();
  assert.deepEqual(await Promise.all(all.map((one) => one.evaluate(train))), Array(10).fill(expected));
  assert.equal(page.workers().length, 3);
  const closed = page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve)));
  await page.evaluate(() => document.body.replaceChildren());
  await Promise.all(closed);
});

test("an element rests while it is out of view", async (t) => {
  const page = await visit(
    t,
    site.host(`${site.script}${element(ENDLESS)}<div style="height:5000px"></div>`),
  );
  const position = () => on(page, (playground) => playground.position);
  await button(page, "Play").click();
  await page.waitForFunction(() => document.querySelector("cd-playground").position > 0);
  await page.evaluate(() => scrollTo(0, 3000));
  await page.waitForTimeout(700);
  const rested = await position();
  await page.waitForTimeout(500);
  assert.equal(await position(), rested);
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForFunction((before) => document.querySelector("cd-playground").position > before, rested);
});

test("the Embed dialog's snippets show the chosen panels and controls", async (t) => {
  const page = await openExperiment(t, SMALL, { panels: ["likelihood", "samples"] });
  await button(page, "Embed").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "Samples", exact: true }).uncheck();
  await dialog.getByRole("checkbox", { name: "Hidden units" }).check();
  await dialog.locator('cd-playground [name="model.hidden"]').waitFor();
  const snippet = async (name) => {
    await button(dialog, name).click();
    return dialog.getByLabel("Snippet").inputValue();
  };
  assert.match(await snippet("Quarto"), /data-external="1"/);
  assert.match(await snippet("Jupyter"), /IFrame\("http.*embed\.html#/);
  const host = await visit(
    t,
    elsewhere.host((await snippet("Script tag")) + (await snippet("Canvas, Moodle or any page"))),
  );
  for (const embed of [host, host.frameLocator("iframe")]) {
    await host.locator(embed === host ? "cd-playground" : "iframe").scrollIntoViewIfNeeded();
    assert.equal(await trainToEnd(embed), expected);
    assert.equal(await embed.locator(".featured cd-control").count(), 1);
    assert.equal(await button(embed, "Samples").count(), 0);
  }
});

test("the example course page opens each of its embeds", async (t) => {
  const page = await visit(t, `${site.url}examples/course/`, { viewport: { width: 900, height: 2400 } });
  await button(page, "early in training").click();
  await page.getByText("200 / 10,000").waitFor();
  await page.locator("#chains").locator('[name="runs[0].k"]').waitFor();
  await button(page.frameLocator("iframe"), "Start training").click();
  await page.frameLocator("iframe").locator("canvas").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});
