// Finds the browsers that the tests drive. A setting wins over PATH.
import { existsSync } from "node:fs";
import { which } from "./shell.mjs";

const PROGRAMS = {
  chromium: {
    setting: "CHROMIUM",
    // The shell opens a page in half the time, since it has no window to furnish.
    names: [
      "chromium-headless-shell",
      "chromium",
      "chromium-browser",
      "google-chrome",
      "google-chrome-stable",
    ],
    places: ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
    debian: "chromium",
  },
  chromedriver: { setting: "CHROMEDRIVER", names: ["chromedriver"], places: [], debian: "chromium-driver" },
  firefox: {
    setting: "FIREFOX",
    names: ["firefox-esr", "firefox"],
    places: ["/Applications/Firefox.app/Contents/MacOS/firefox"],
    debian: "firefox-esr",
  },
  webkit: {
    setting: "WEBKIT_DRIVER",
    names: ["WebKitWebDriver"],
    places: [],
    debian: "webkit2gtk-driver xvfb xauth",
  },
};

/** @typedef {keyof typeof PROGRAMS} Browser */

/**
 * The program's path, or nothing if it is not installed.
 * @param {Browser} browser
 */
export function findBrowser(browser) {
  const { setting, names, places } = PROGRAMS[browser];
  return process.env[setting] || (which(...names) ?? places.find(existsSync));
}

/**
 * What to tell someone who lacks it.
 * @param {Browser} browser
 */
export function browserRemedy(browser) {
  const { setting, debian } = PROGRAMS[browser];
  return `${browser} was not found. Install it (on Debian, \`apt-get install ${debian}\`) or set ${setting} to its path.`;
}

/** Chromium would otherwise call home at every start, and refuses to run as root with its sandbox. */
export const CHROMIUM_FLAGS = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
