// The short form of a lesson's link. It needs no module, so the page can show the lesson's text early.

/** `name` or `name/2`, alone or at the end of an address, which a sentence or a chat tool may have punctuated. */
const SHORT_FORM = /^(?:#|<?[a-z]+:\/\/[^\s#]*(?:#|%23))?([a-z][a-z\d-]*)(?:(?:\/|%2F)(\d+))?[)\]>,.]*$/;

/** Whether a view's `lesson` carries a whole lesson, and does not name a built-in one. */
export function isOwnLesson(lesson: string | undefined): lesson is string {
  return lesson?.startsWith("z.") ?? false;
}

export function shortForm(text: string): { name: string; number: number } | undefined {
  const [, name, number = "1"] = SHORT_FORM.exec(text.trim()) ?? [];
  return name ? { name, number: Number(number) } : undefined;
}
