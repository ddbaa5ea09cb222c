// Keeps the address bar on the current experiment and view, and follows it when the user changes it.

/** A change of view waits this many milliseconds, because WebKit refuses over 100 writes in 10 seconds. */
const DEBOUNCE = 350;

/** An `edit` stays with the experiment that was opened; `open` leaves it. Back undoes either. */
export type Step = "edit" | "open";

export class AddressBar {
  private timer?: ReturnType<typeof setTimeout>;
  private following = 0;
  /** The fragment of the entry that is on show. Any other belongs to an entry that has yet to be followed. */
  private hash = location.hash;
  /** Shared by the history entries that differ only by edits. */
  private series: number = history.state?.series ?? Math.random();

  constructor(
    private fragment: () => string,
    follow: (fragment: string, isEdit: boolean) => Promise<unknown>,
    signal: AbortSignal,
  ) {
    const changed = async () => {
      this.cancel();
      const isEdit = history.state?.series === this.series;
      this.series = history.state?.series ?? Math.random();
      this.hash = location.hash;
      this.following++;
      await follow(location.hash.slice(1), isEdit);
      this.following--;
    };
    addEventListener("hashchange", changed, { signal });
    addEventListener("beforeunload", () => this.flush(), { signal });
    signal.addEventListener("abort", () => this.cancel());
  }

  /** Writes the current entry soon. */
  update(): void {
    this.cancel();
    this.timer = setTimeout(() => this.flush(), DEBOUNCE);
  }

  /** Writes the current entry now, if it is out of date. */
  flush(): void {
    if (this.timer === undefined) return;
    if (this.following > 0) {
      this.update();
      return;
    }
    this.cancel();
    this.write("replaceState");
  }

  /** Starts a new entry at once, so that Back undoes this step alone however soon it is pressed. */
  push(step: Step): void {
    if (this.following === 0) {
      if (step === "open") this.series = Math.random();
      this.write("pushState");
    }
    // A browser may have ignored that write.
    this.update();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private write(method: "pushState" | "replaceState"): void {
    const hash = `#${this.fragment()}`;
    if (hash === "#" || location.hash !== this.hash) return;
    try {
      const address = location.href.split("#")[0] + hash;
      history[hash === location.hash ? "replaceState" : method]({ series: this.series }, "", address);
      this.hash = location.hash;
    } catch {
      // A srcdoc frame has no address to write. Share still gives the link.
    }
  }
}
