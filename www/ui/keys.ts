// Which keys the playground keeps, and which it leaves to a host such as a slide show.

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
/** A presenter's remote control sends these. The values are reveal.js's names for what they do. */
const PAGE_KEYS: Record<string, string> = { PageDown: "next", PageUp: "prev" };

function isUsed({ key, target, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented) return true;
  if (!(target instanceof Element) || key === "Tab") return false;
  if (target.closest("dialog")) return true;
  if (key in PAGE_KEYS) return false;
  if (target.matches("input[type=text], textarea, select")) return true;
  if (target.matches("input[type=range], .scroller")) return ARROWS.includes(key);
  return target.matches("button, summary, input, a") && (key === " " || key === "Enter");
}

/** A frame's keys never reach its parent by themselves. */
function passToParent(event: KeyboardEvent): void {
  // A parent of another origin hides the frame's element, and can only be sent a message.
  if (frameElement) {
    const { key, code, keyCode } = event;
    const copy = new KeyboardEvent("keydown", { key, code, keyCode, bubbles: true, cancelable: true });
    if (!frameElement.dispatchEvent(copy)) event.preventDefault();
  } else {
    parent.postMessage(JSON.stringify({ method: PAGE_KEYS[event.key] }), "*");
  }
  if (event.target instanceof Element && event.target.matches("input[type=range], select"))
    event.preventDefault();
  parent.focus();
}

export function keepUsedKeys(root: EventTarget, signal: AbortSignal): void {
  const keep = (event: Event) => isUsed(event as KeyboardEvent) && event.stopPropagation();
  for (const type of ["keydown", "keypress", "keyup"]) root.addEventListener(type, keep, { signal });
}

/** For a playground that fills a frame. */
export function passPageKeys(root: EventTarget, signal: AbortSignal): void {
  if (parent === self) return;
  const passed = new WeakSet<Event>();
  const pass = (event: Event) => {
    if (!((event as KeyboardEvent).key in PAGE_KEYS) || passed.has(event)) return;
    passed.add(event);
    passToParent(event as KeyboardEvent);
  };
  // The root sees which control has the focus. The window hears the key when none has.
  for (const listener of [root, self]) listener.addEventListener("keydown", pass, { signal });
}
