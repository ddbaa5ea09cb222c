// The row that chooses the panels, the sweep setting and the repeat on show.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Store, Study } from "../state/store.ts";
import { field, singleClick } from "../ui/element.ts";
import { icon } from "../ui/icons.ts";
import { repeatPicker, selectionPicker } from "../ui/panel.ts";

function toggle(store: Store, id: string): void {
  const listed = store.view.panels ?? [];
  const shown = store.panels.map((panel) => panel.id);
  // Panels that only another model has stay in the list, for when the user returns to it.
  const absent = listed.filter((id) => !store.study?.about.panels.some((panel) => panel.id === id));
  // A new panel goes next after the leading one, where it is in view.
  const panels = shown.includes(id)
    ? shown.filter((other) => other !== id)
    : [...shown.slice(0, 1), id, ...shown.slice(1)];
  store.setView({ panels: panels.length > 0 ? [...panels, ...absent] : [] });
}

/** In a closed list, arrows and letters change the value. Here they only browse, and Enter adds. */
function adder(store: Store, { about }: Study): unknown {
  const hidden = about.panels.filter((panel) => !store.panels.includes(panel));
  let browsing = false;
  const add = (event: Event) => {
    const list = field(event);
    if (list.value) toggle(store, list.value);
    list.value = "";
  };
  const press = (event: KeyboardEvent) => {
    if (event.key === "Enter" && field(event).value) {
      event.preventDefault();
      add(event);
    }
    // The browser changes the value within this task, if it does.
    browsing = true;
    setTimeout(() => {
      browsing = false;
    });
  };
  const leave = (event: Event) => {
    field(event).value = "";
  };
  return html`<select aria-label="Add a panel" ?hidden=${hidden.length === 0} @keydown=${press} @keypress=${press}
    @change=${(event: Event) => browsing || add(event)} @blur=${leave}>
    <option value="" selected hidden>+ Add a panel</option>
    ${hidden.map(({ id, title, help }) => html`<option value=${id} title=${help}>${title}</option>`)}
  </select>`;
}

export function chooser(store: Store, study: Study): unknown {
  const { about } = study;
  const variants = () => selectionPicker(store, "variant", "Setting", about.variants);
  return html`<div class="chooser">
    <div class="chips" role="group" aria-label="Panels">
      ${store.panels.map(
        ({ id, title }) =>
          html`<button aria-label="Hide ${title}" @click=${singleClick(() => toggle(store, id))}>${title}${icon("close")}</button>`,
      )}
      ${guard([about, store.view.panels], () => adder(store, study))}
    </div>
    <div class="tools inline">
      ${guard([about, store.selection.variant], variants)} ${repeatPicker(store, study, "Repeat shown")}
    </div>
  </div>`;
}
