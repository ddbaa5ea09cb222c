// Keeps the keyboard's place when the control that held it is removed, hidden or disabled.
import type { ReactiveController, ReactiveElement } from "lit";

const FOCUSABLE = "button, select, input, textarea, summary, a[href], [tabindex='0']";

function isUsable(element: Element): boolean {
  const isShown = element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";
  return isShown && !element.matches(":disabled");
}

export class FocusKeeper implements ReactiveController {
  /** The control that was last focused, and then its ancestors. */
  private path: Element[] = [];

  constructor(private host: ReactiveElement) {
    host.addController(this);
    host.addEventListener("focusin", (event) => {
      const path = event.composedPath() as Element[];
      const isByKeyboard = path[0].matches(":focus-visible");
      this.path = isByKeyboard ? path.slice(0, path.indexOf(host) + 1) : [];
    });
    host.addEventListener("focusout", () => this.checkSoon());
  }

  hostUpdated(): void {
    // Firefox sends no focusout for a control that is removed.
    const [held] = this.path;
    if (held && (!held.isConnected || held.matches(":disabled, [hidden]"))) this.checkSoon();
  }

  private checkSoon(): void {
    if (this.path.length > 0) setTimeout(() => this.check());
  }

  private check(): void {
    const [held, ...ancestors] = this.path;
    if (!held) return;
    const active = (this.host.getRootNode() as ShadowRoot).activeElement;
    if (isUsable(held)) {
      if (!active) this.path = [];
      return;
    }
    this.path = [];
    if (active ? active !== held : document.activeElement !== document.body) return;
    for (const ancestor of ancestors.filter(({ isConnected }) => isConnected)) {
      const next = [...ancestor.querySelectorAll<HTMLElement>(FOCUSABLE)].find(isUsable);
      next?.focus({ preventScroll: true });
      if (next) return;
    }
  }
}
