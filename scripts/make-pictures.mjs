// npm run pictures [-- LESSON...]: draws the contents page's pictures, from the built site. By default, the missing ones.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { browserRemedy, CHROMIUM_FLAGS, findBrowser } from "./browsers.mjs";
import { Failure, main, output, root, say } from "./shell.mjs";

const [WIDTH, HEIGHT] = [280, 170];
/** A picture is sharp on a dense screen. */
const DENSITY = 2;

/** @param {string} lesson */
const pathOf = (lesson) => join(root, "www", "pictures", `${lesson}.webp`);

/**
 * The first of each lesson's panels that the earlier lessons have used least, so that the pictures differ.
 * @param {(import("../www/text/lesson-file.ts").LessonFile & { name: string })[]} lessons
 */
function choosePanels(lessons) {
  /** @type {string[]} */
  const used = [];
  /** @param {string} panel */
  const uses = (panel) => used.filter((other) => other === panel).length;
  return lessons.map(({ name, experiments: [{ view }] }) => {
    const [panel] = (view?.panels ?? ["likelihood"]).slice(0, 2).sort((a, b) => uses(a) - uses(b));
    used.push(panel);
    return { name, panel };
  });
}

/**
 * Runs in the browser.
 * @param {{ svg: string, width: number, height: number }} picture
 */
async function toWebp({ svg, width, height }) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL("image/webp", 0.6).split(",")[1];
}

await main(async () => {
  const executablePath = findBrowser("chromium");
  if (!executablePath) throw new Failure(browserRemedy("chromium"));
  const named = process.argv.slice(2);
  const all = choosePanels(JSON.parse(readFileSync(join(root, "dist", "lessons.json"), "utf8")));
  const browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage();
    for (const { name, panel } of all) {
      if (named.length > 0 ? !named.includes(name) : existsSync(pathOf(name))) continue;
      say(`${name}: ${panel}`);
      // Drawn larger than it is shown, so that the lettering leaves the room to the figure.
      const size = ["--width", `${1.6 * WIDTH}`, "--height", `${1.6 * HEIGHT}`];
      const svg = output(process.execPath, ["lib/cli.js", "plot", name, "--panel", panel, ...size]);
      const webp = await page.evaluate(toWebp, { svg, width: DENSITY * WIDTH, height: DENSITY * HEIGHT });
      writeFileSync(pathOf(name), Buffer.from(webp, "base64"));
    }
  } finally {
    await browser.close();
  }
});
