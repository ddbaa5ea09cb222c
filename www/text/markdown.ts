// Markdown with formulas. Its author may be a stranger, so raw HTML stays text and nothing is fetched.
import katex from "katex";
import { Marked, type TokenizerAndRendererExtension } from "marked";
import { escapeHtml } from "./escape.ts";

/** As in Pandoc, so that "$5 and $10" is no formula. */
const FORMULA = /^(?:\$\$((?:\\.|[^$\\])+)\$\$|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d))([.,;:]?)/s;
/** In ems. A larger rule or space could cover the page. */
const MAX_SIZE = 10;

const formula: TokenizerAndRendererExtension = {
  name: "formula",
  level: "inline",
  start: (source) => source.indexOf("$"),
  tokenizer(source) {
    const [raw, display, inline, stop] = FORMULA.exec(source) ?? [];
    return raw ? { type: "formula", raw, display, inline, stop } : undefined;
  },
  renderer({ raw, display, inline, stop }) {
    try {
      const options = {
        displayMode: Boolean(display),
        output: "mathml",
        maxSize: MAX_SIZE,
        strict: false,
      } as const;
      // The annotation repeats the source, which a sanitiser would leave behind as text.
      const math = katex
        .renderToString(display ?? inline, options)
        .replace(/<annotation.*<\/annotation>/s, "");
      // A line must not start with the punctuation that follows a formula.
      return stop ? `<span class="nowrap">${math}${stop}</span>` : math;
    } catch (error) {
      const cause = error instanceof katex.ParseError ? error.rawMessage : "it is nested too deeply";
      return `<code class="fault">${escapeHtml(`${raw} (${cause})`)}</code>`;
    }
  },
};

/** A line must not break inside a rule's name. */
const ruleName: TokenizerAndRendererExtension = {
  name: "rule",
  level: "inline",
  start: (source) => source.search(/P?CD-[\da-z]/),
  tokenizer(source) {
    const [raw] = /^P?CD-[\da-z]+/.exec(source) ?? [];
    return raw ? { type: "rule", raw } : undefined;
  },
  renderer: ({ raw }) => `<span class="nowrap">${raw}</span>`,
};

const markdown = new Marked({
  extensions: [ruleName, formula],
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ text }) => escapeHtml(`[${text || "image"}]`),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    heading({ tokens }) {
      return `<h3>${this.parser.parseInline(tokens)}</h3>`;
    },
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      if (!/^(https?:\/\/|mailto:)/i.test(href)) return text;
      return `<a href="${escapeHtml(href)}" target="_blank" rel="noopener noreferrer">${text}</a>`;
    },
  },
});

export function toHtml(text: string): string {
  return markdown.parse(text, { async: false });
}
