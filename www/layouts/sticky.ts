// What the page must know of the bar that stays at its top: its height, and what it covers.
import { html, type ReactiveController, type ReactiveElement } from "lit";

/** Pixels left between the bar and what is scrolled to. */
const GAP = 12;

export class StickyBar implements ReactiveController {
  private settingsInView = false;
  private sizes = new ResizeObserver(([{ target }]) => {
    this.page.style.setProperty("--bar", `${target.getBoundingClientRect().height}px`);
  });
  private watcher = new IntersectionObserver(
    (entries) => {
      this.settingsInView = Boolean(entries.at(-1)?.isIntersecting);
      this.page.requestUpdate();
    },
    { rootMargin: "0px 0px -50% 0px" },
  );
  private settings?: Element | null;

  constructor(private page: ReactiveElement) {
    page.addController(this);
    page.addEventListener("focusin", ({ target }) => {
      const control = target as Element;
      if (!control.matches(":focus-visible") || !control.closest(".workspace")) return;
      // The browser scrolls a control into the window first, but takes no account of the bar.
      requestAnimationFrame(() => this.scrollUnderBar(control, false));
    });
  }

  hostUpdated(): void {
    const [bar, settings] = [".bar", "section.settings"].map((part) => this.page.querySelector(part));
    if (!bar || !settings || settings === this.settings) return;
    this.settings = settings;
    this.sizes.observe(bar);
    this.watcher.disconnect();
    this.watcher.observe(settings);
  }

  /** On a small screen the settings lie below all the panels. */
  jumpButton(): unknown {
    const jump = () => {
      const target = this.page.querySelector<HTMLElement>(this.settingsInView ? ".stage" : ".settings");
      target?.focus({ preventScroll: true });
      if (target) this.scrollUnderBar(target, true);
    };
    return html`<button class="jump" @click=${jump}>${this.settingsInView ? "Plots" : "Settings"}</button>`;
  }

  /** Brings an element to just below the bar: only if the bar covers it, unless `always`. */
  private scrollUnderBar(element: Element, always: boolean): void {
    const parts = [...this.page.querySelectorAll(".bar, .bar > :is(.transport, .messages)")];
    const stuck = parts.filter((part) => getComputedStyle(part).position === "sticky");
    const height = stuck.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0);
    const distance = element.getBoundingClientRect().top - height;
    if (always || distance < 0) scrollBy(0, distance - GAP);
  }
}
