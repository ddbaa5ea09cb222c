// The lesson picker, and the text that goes with an experiment.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { type Edit, open } from "../engine/core.ts";
import { course, FIRST_LESSON, findLesson, type Lesson } from "../state/lessons.ts";
import type { Store, Study } from "../state/store.ts";
import { field } from "./element.ts";
import { iconButton } from "./icons.ts";

export function lessonPicker(store: Store): unknown {
  const current = course.findIndex((lesson) => lesson.name === store.view.lesson);
  const [previous, next] = [course[current - 1], course[current + 1]];
  const option = (lesson: Lesson, index: number) =>
    html`<option value=${lesson.name} .selected=${live(index === current)}>${index + 1}. ${lesson.title}</option>`;
  const chapters = [...new Set(course.map((lesson) => lesson.chapter))];
  return html`<nav class="course" aria-label="Lessons">
    ${iconButton("previous", "Previous lesson", () => store.open(previous.name), !previous)}
    <select aria-label="Lesson" @change=${(event: Event) => store.open(field(event).value)}>
      <option disabled hidden .selected=${live(current < 0)}>Choose a lesson</option>
      ${chapters.map(
        (chapter) => html`<optgroup label=${chapter}>
          ${course.map((lesson, index) => (lesson.chapter === chapter ? option(lesson, index) : nothing))}
        </optgroup>`,
      )}
    </select>
    ${iconButton("next", "Next lesson", () => store.open(next.name), !next)}
  </nav>`;
}

const hashes = new Map<Lesson, string[]>();
const lastOpened = new WeakMap<Store, { lesson: Lesson; index: number }>();

/** Which of the lesson's experiments is on show, or was before the user changed it. */
function placeIn(lesson: Lesson, store: Store, study: Study): { index: number; changed: boolean } {
  const known =
    hashes.get(lesson) ?? lesson.experiments.map(({ experiment }) => open(JSON.stringify(experiment)).hash);
  hashes.set(lesson, known);
  const last = lastOpened.get(store);
  const before = last?.lesson === lesson ? last.index : 0;
  const index = known[before] === study.opened.hash ? before : known.indexOf(study.opened.hash);
  if (index < 0) return { index: before, changed: true };
  lastOpened.set(store, { lesson, index });
  return { index, changed: false };
}

/** The front page is not the start of the course, so it points there. */
function chapter(lesson: Lesson, store: Store): unknown {
  const basics = html`<button class="link" @click=${() => store.open(course[0].name)}>New here? Start with the basics</button>`;
  return html`<p class="chapter">${lesson.chapter} ${lesson.name === FIRST_LESSON ? basics : nothing}</p>`;
}

/** The lesson's text alone, until its experiment has opened. */
export function lessonPreview(store: Store): unknown {
  const lesson = findLesson(store.view.lesson);
  if (!lesson) return nothing;
  return html`<article class="lesson">
    ${chapter(lesson, store)}<h2>${lesson.title}</h2>${unsafeHTML(lesson.html)}
  </article>`;
}

export function lessonText(store: Store, study: Study): unknown {
  const lesson = findLesson(store.view.lesson);
  const { title, note } = study.opened;
  if (!lesson && !title && !note) return nothing;
  const place = lesson && placeIn(lesson, store, study);
  const choice = (name: string, index: number) => {
    const choose = async () => {
      if (lesson) lastOpened.set(store, { lesson, index });
      await store.open(`${lesson?.name}/${index + 1}`);
    };
    return html`<button aria-pressed=${index === place?.index} @click=${choose}>${name}</button>`;
  };
  return html`<article class="lesson">
    ${lesson ? chapter(lesson, store) : nothing}
    <h2>${title || lesson?.title || "Note"}</h2>
    ${note ? html`<p class="note">${note}</p>` : nothing}
    ${lesson && lesson.experiments.length > 1 ? html`<div class="chips">${lesson.experiments.map(({ name }, index) => choice(name, index))}</div>` : nothing}
    ${
      place?.changed
        ? html`<p class="aside">The settings differ from those that this text describes.
            <button class="link" @click=${() => store.open(`${lesson?.name}/${place.index + 1}`)}>Restore them</button></p>`
        : nothing
    }
    ${lesson ? [unsafeHTML(lesson.html), tries(lesson, store, study)] : nothing}
  </article>`;
}

/** Keyed, so that what was opened in one lesson does not give away the next one's. */
function folded(lesson: Lesson, summary: string, texts: string[]): unknown {
  return keyed(
    lesson.name,
    html`<details><summary>${summary}</summary>${texts.map((text) => html`<p>${text}</p>`)}</details>`,
  );
}

/** Each try starts from the lesson's settings, so that it shows what its label says. Own data is kept. */
function tries(lesson: Lesson, store: Store, study: Study): unknown {
  const { experiment } = lesson.experiments[placeIn(lesson, store, study).index];
  const attempt = (edits: Edit[]) => store.edit([{ op: "try", experiment, edits }]);
  const effects = lesson.tries.flatMap(({ effect }) => effect ?? []);
  return html`<div class="tries">
    ${
      lesson.tries.length > 0
        ? html`<h3>Try</h3>
          <div class="chips">
            ${lesson.tries.map(({ label, edits }) => html`<button @click=${() => attempt(edits)}>${label}</button>`)}
          </div>`
        : nothing
    }
    ${effects.length > 0 ? folded(lesson, "What happens", effects) : nothing}
    ${lesson.question ? html`<h3>Question</h3><p>${lesson.question}</p>` : nothing}
    ${lesson.answer ? folded(lesson, "Answer", [lesson.answer]) : nothing}
  </div>`;
}
