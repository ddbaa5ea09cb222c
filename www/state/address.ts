// Keeps the address bar on the current experiment, and follows it when the user changes it.

/** WebKit refuses more than 100 changes in 10 seconds, and a drag should be one step of Back. */
const DEBOUNCE = 350;

export class AddressBar {
  private timer?: ReturnType<typeof setTimeout>;
  private undoable = false;
  private following = 0;

  constructor(
    private fragment: () => string,
    follow: (fragment: string) => Promise<unknown>,
    signal: AbortSignal,
  ) {
    const changed = async () => {
      clearTimeout(this.timer);
      this.undoable = false;
      this.following++;
      await follow(location.hash.slice(1));
      this.following--;
    };
    addEventListener("hashchange", changed, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  update(undoable: boolean): void {
    this.undoable ||= undoable && this.following === 0;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), DEBOUNCE);
  }

  private write(): void {
    const hash = `#${this.fragment()}`;
    try {
      const address = location.href.split("#")[0] + hash;
      if (hash !== location.hash) history[this.undoable ? "pushState" : "replaceState"](null, "", address);
    } catch {
      // A srcdoc frame has no address to write. Share still gives the link.
    }
    this.undoable = false;
  }
}
