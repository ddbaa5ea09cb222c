// One self-contained page. The command line calls this too, so it uses no DOM.

export interface OfflinePage {
  /** The text of cd-playground.js. */
  script: string;
  /** The experiment, as JSON. */
  experiment: string;
  view: object;
  title: string;
  /** The bytes that the experiment needs, under the name by which it asks for them. */
  data?: { name: string; bytes: Uint8Array };
  /** The address of a hosted playground, for the links that the page makes. */
  home?: string;
}

export function escapeHtml(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}

/** These sequences would end or corrupt an inline script. They occur only in strings and patterns. */
function inlineScript(code: string): string {
  return `<script>${code.replace(/<(?=\/script|!--)/gi, "\\x3C")}</script>`;
}

async function pack(bytes: Uint8Array): Promise<string> {
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new CompressionStream("gzip"));
  const packed = new Uint8Array(await new Response(stream).arrayBuffer());
  let binary = "";
  for (let start = 0; start < packed.length; start += 8192) {
    binary += String.fromCharCode(...packed.subarray(start, start + 8192));
  }
  return btoa(binary);
}

export async function offlinePage({
  script,
  experiment,
  view,
  title,
  data,
  home,
}: OfflinePage): Promise<string> {
  const attributes = Object.entries({ mode: "page", experiment, view: JSON.stringify(view), home })
    .map(([name, value]) => (value ? ` ${name}="${escapeHtml(value)}"` : ""))
    .join("");
  const carried = data && JSON.stringify({ [data.name]: await pack(data.bytes) });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(title || "CD Playground")}</title>
<link rel="icon" href="data:,">
<style>body { margin: 0; }</style>
</head>
<body>
<cd-playground${attributes}>
<p>The playground is loading. It needs JavaScript, and Chrome 111, Firefox 114, Safari 16.4 or later.</p>
</cd-playground>
${carried ? inlineScript(`self.cdPlaygroundData = ${carried};`) : ""}
${inlineScript(script)}
</body>
</html>
`;
}
