// Which panels stand beside the lesson's text.
import type { Panel } from "../engine/core.ts";
import type { Store, Study } from "../state/store.ts";

const MAX_ABREAST = 5;

/** A lesson's second panel joins its first if it is a row of small figures, or if the first leaves it the height. */
export function spotlit(
  { panels, view, lesson }: Store,
  { about }: Study,
  hasRoom: boolean,
): { leading?: Panel; second?: Panel } {
  const [first, next] = panels;
  const isFirst = view.panels && (first?.wide || first?.scope !== "run");
  const leading = isFirst ? first : panels.find((panel) => panel.scope !== "run");
  if (!isFirst || !lesson || !hasRoom || !next || next.wide) return { leading };
  const fits = next.scope === "run" ? about.runs.length + Number(next.data) <= MAX_ABREAST : first.wide;
  return { leading, second: fits ? next : undefined };
}
