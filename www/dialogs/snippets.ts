// The text that puts an embed in each kind of course material.
import { escapeHtml } from "../text/escape.ts";

export interface Embedding {
  /** The folder of the hosted playground, ending in a slash. */
  site: string;
  fragment: string;
  title: string;
  height: number;
}

function iframe({ site, fragment, title, height }: Embedding, source: string, rest: string): string {
  const address = escapeHtml(`${site}embed.html#${fragment}`);
  return `<iframe ${source}="${address}" title="${escapeHtml(title)}" height="${height}" ${rest}></iframe>`;
}

const FLUID = 'width="100%" style="border: 0" loading="lazy"';

export const SNIPPETS: { name: string; write(embedding: Embedding): string }[] = [
  { name: "Canvas, Moodle or any page", write: (embedding) => iframe(embedding, "src", FLUID) },
  {
    name: "Quarto",
    write: (embedding) => `\`\`\`{=html}\n${iframe(embedding, "src", `${FLUID} data-external="1"`)}\n\`\`\``,
  },
  { name: "Quarto extension", write: ({ fragment }) => `{{< cd-playground "${fragment}" >}}` },
  {
    name: "reveal.js",
    write: (embedding) =>
      `<section>\n  ${iframe(embedding, "data-src", 'width="900" style="border: 0"')}\n</section>`,
  },
  {
    name: "Jupyter",
    write: ({ site, fragment, height }) =>
      `from IPython.display import IFrame\nIFrame(${JSON.stringify(`${site}embed.html#${fragment}`)}, width="100%", height=${height})`,
  },
  {
    name: "Script tag",
    write: ({ site, fragment, height }) =>
      `<script src="${escapeHtml(site)}cd-playground.js" defer></script>\n` +
      `<cd-playground experiment="${escapeHtml(fragment)}" style="height: ${height}px"></cd-playground>`,
  },
];
