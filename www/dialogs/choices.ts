// Lists of boxes to tick.
import { html } from "lit";
import type { Study } from "../state/store.ts";
import { allControls } from "../ui/settings.ts";
import { checkbox } from "./dialog.ts";

export function toggled(list: string[], item: string, on: boolean): string[] {
  return on ? [...list, item] : list.filter((other) => other !== item);
}

/** The settings that a reader can be allowed to change. */
export function controlChoices(
  { sections }: Study,
  chosen: string[],
  choose: (paths: string[]) => void,
): unknown {
  const controls = allControls(sections).filter(
    ({ control }) => !["fixed", "text"].includes(control.input.type) && !control.unused,
  );
  const offer = (rare: boolean) =>
    controls
      .filter(({ control }) => control.rare === rare)
      .map(({ control: { path }, label }) =>
        checkbox(label, chosen.includes(path), (on) => choose(toggled(chosen, path, on))),
      );
  return html`${offer(false)}<details class="more"><summary>More</summary>${offer(true)}</details>`;
}
