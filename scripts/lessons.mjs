// Reads the course in www/lessons/, and turns each lesson's text into HTML.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import katex from "katex";
import { Marked } from "marked";
import { root } from "./shell.mjs";

const FOLDER = join(root, "www", "lessons");

/** Each key of the file is a regular expression, with no capturing group, for the forms of one term. */
const GLOSSARY = Object.entries(JSON.parse(readFileSync(join(root, "www", "glossary.json"), "utf8"))).map(
  ([pattern, definition]) => ({ pattern, definition }),
);

const markdown = new Marked({
  extensions: [
    {
      // A line must not break inside a rule's name.
      name: "rule",
      level: "inline",
      start: (source) => source.search(/P?CD-\w/),
      tokenizer(source) {
        const [raw] = /^P?CD-\w+/.exec(source) ?? [];
        return raw ? { type: "rule", raw } : undefined;
      },
      renderer: ({ raw }) => `<span class="nowrap">${raw}</span>`,
    },
    {
      name: "formula",
      level: "inline",
      start: (source) => source.indexOf("$"),
      tokenizer(source) {
        const [raw, fence, formula, stop] = /^(\$\$?)([^$]+)\1([.,;:]?)/.exec(source) ?? [];
        return raw ? { type: "formula", raw, formula, stop, displayMode: fence === "$$" } : undefined;
      },
      renderer({ formula, stop, displayMode }) {
        const math = katex.renderToString(formula, { displayMode, output: "mathml" });
        // A line must not start with the punctuation that follows a formula.
        return stop ? `<span class="nowrap">${math}${stop}</span>` : math;
      },
    },
  ],
});

/**
 * Gives the first use of each term its definition. Formulas are left alone.
 * @param {string} html
 */
function defineTerms(html) {
  const unseen = new Set(GLOSSARY);
  const anyTerm = new RegExp(`\\b(?:${GLOSSARY.map(({ pattern }) => `(${pattern})`).join("|")})\\b`, "gi");
  /** @type {(word: string, ...groups: unknown[]) => string} */
  const define = (word, ...groups) => {
    const term = GLOSSARY[groups.findIndex(Boolean)];
    if (!unseen.delete(term)) return word;
    return `<span class="term" tabindex="0">${word}<span role="tooltip">${term.definition}</span></span>`;
  };
  const parts = html.split(/(<math.*?<\/math>|<[^>]*>)/s);
  return parts.map((part) => (part.startsWith("<") ? part : part.replace(anyTerm, define))).join("");
}

export function readLessons() {
  const lessons = readdirSync(FOLDER).map((file) => {
    const lesson = JSON.parse(readFileSync(join(FOLDER, file), "utf8"));
    return {
      name: file.slice(0, -5),
      ...lesson,
      html: defineTerms(markdown.parse(lesson.text, { async: false })),
    };
  });
  return lessons.sort((a, b) => a.order - b.order);
}
