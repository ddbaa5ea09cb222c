// The banners beneath the play button.
import { html, nothing } from "lit";
import { chooseFile, supplyData } from "../dialogs/files.ts";
import { FIRST_LESSON } from "../state/lessons.ts";
import type { Store, Study } from "../state/store.ts";
import { count } from "../ui/element.ts";
import { iconButton } from "../ui/icons.ts";

function divergences({ session, about }: Study): string {
  const lines = about.runs.flatMap((label, run) => {
    const own = session.tasks.filter(
      (_, task) => Math.floor(task / about.repeats) % about.runs.length === run,
    );
    const updates = own.flatMap(({ divergedAt }) => divergedAt ?? []);
    if (updates.length === 0) return [];
    const share = own.length > 1 ? ` (the first of ${updates.length} in ${own.length})` : "";
    return `${label} diverged at update ${count(updates.reduce((a, b) => Math.min(a, b)))}${share}.`;
  });
  return lines.join(" ");
}

function fingerprintBanner(store: Store): unknown {
  const expected = store.view.fingerprint;
  if (!expected || !store.study) return nothing;
  const found = store.fingerprint;
  if (!found) return html`<p class="banner">Training to the end, to compare the result with the link's…</p>`;
  return found === expected
    ? html`<p class="banner good">Reproduced exactly: fingerprint ${found}.</p>`
    : html`<p class="banner bad">This result differs from the link's: fingerprint ${found}, not ${expected}.</p>`;
}

function fileRequest(store: Store): unknown {
  const needs = store.waiting?.opened.needs;
  if (!needs) return nothing;
  const which =
    needs.kind === "file" ? `the file ${needs.name}` : "a data file too large to travel in its link";
  return html`<p class="banner">
    <span>This experiment needs ${which}. Choose your copy; it stays in this browser.</span>
    <button @click=${() => chooseFile((file) => supplyData(store, file))}>Choose the file…</button>
  </p>`;
}

export function messages(store: Store): unknown {
  const { problem, study, notice } = store;
  const diverged = study && divergences(study);
  const dismiss = iconButton("close", "Dismiss", () => {
    store.problem = undefined;
    store.notice = "";
    store.wake();
  });
  const firstLesson = html`<button @click=${() => store.open(FIRST_LESSON)}>Open the first lesson</button>`;
  return html`<div class="messages">
    ${problem && !problem.path ? html`<p class="banner bad" role="alert"><span>${problem.message}</span>${study ? dismiss : store.started ? firstLesson : nothing}</p>` : nothing}
    <div role="status">
      ${!study && !problem && !store.waiting ? html`<p class="banner">Loading…</p>` : nothing}
      ${notice ? html`<p class="banner"><span>${notice}</span>${dismiss}</p>` : nothing}
      ${diverged ? html`<p class="banner bad">${diverged}</p>` : nothing}
      ${fileRequest(store)} ${fingerprintBanner(store)}
    </div>
  </div>`;
}
