// The page on a phone, driven by touch events.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, choose, experimentOf, idle, openExperiment, openLesson } from "./chromium.mjs";
import { POINTS, SMALL } from "./site.mjs";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Moves a finger between two places in the window. */
async function swipe(page, from, to) {
  const device = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", [from]);
  for (let step = 1; step <= 10; step++) {
    const [x, y] = ["x", "y"].map((axis) => from[axis] + ((to[axis] - from[axis]) * step) / 10);
    await send("touchMove", [{ x, y }]);
  }
  // A finger that has come to rest does not fling the page.
  await page.waitForTimeout(150);
  await send("touchEnd", []);
}

async function place(locator, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + across * width, y: y + down * height };
}

test("a swipe on a plot scrolls, a tap adds a point, and a swipe draws once that is switched on", async (t) => {
  const page = await openExperiment(t, POINTS, { panels: ["density", "likelihood", "mean"] }, PHONE);
  const pad = page.getByRole("application");
  const points = async () => (await experimentOf(page)).data.rows.length;
  await swipe(page, await place(pad, 0.9, 0.8), await place(pad, 0.9, 0.3));
  await page.waitForFunction(() => scrollY > 40);
  assert.equal(await points(), 3);
  await page.evaluate(() => scrollTo(0, 0));
  await page.touchscreen.tap(...Object.values(await place(pad, 0.95)));
  await idle(page);
  assert.equal(await points(), 4);
  await button(page, "Swipe draws").tap();
  await swipe(page, await place(pad, 0.02, 0.8), await place(pad, 0.2, 0.3));
  await idle(page);
  assert.ok((await points()) > 6);
});

test("the drawing grid takes every tap, and the first stroke", async (t) => {
  const page = await openExperiment(t, SMALL, {}, PHONE);
  await button(page, "Use your own data…").tap();
  await button(page, "Draw").tap();
  const cell = (row, column) => button(page, `Row ${row}, column ${column}`);
  await swipe(page, await place(cell(1, 1)), await place(cell(1, 5)));
  for (const column of [1, 2, 3, 2]) await cell(3, column).tap();
  await button(page, "Use this pattern").tap();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal((await experimentOf(page)).data.rows[0].join(""), "1111100000101000000000000");
});

test("one button jumps to the settings, which stay put through an edit, and back", async (t) => {
  const page = await openLesson(t, "cd-against-pcd", PHONE);
  const top = async (part) => (await page.locator(part).boundingBox()).y;
  assert.ok((await top(".settings")) > 1000);
  await button(page, "Settings").tap();
  assert.ok((await top(".settings")) > 40 && (await top(".settings")) < 100);
  await choose(page, "model.kind", "gaussian");
  assert.ok((await top(".settings")) > 0 && (await top(".settings")) < 300);
  await button(page, "Plots").tap();
  assert.ok((await top(".stage")) > 40 && (await top(".stage")) < 300);
});
