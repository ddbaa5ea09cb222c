import { LitElement, type PropertyDeclarations } from "lit";
import type { Store } from "../state/store.ts";

/** What every part of one playground is given. A new object each time, so that each part redraws. */
export interface Context {
  store: Store;
  dark: boolean;
  /** The address of the full playground, without a fragment. */
  home: string;
  /** Whether there is a full playground at that address, with its contents page and manual. */
  hasSite: boolean;
  /** A finished figure, for an embed that has not been started. */
  poster?: unknown;
}

/** A part of the playground. It has no shadow root of its own, so the playground's styles reach it. */
export class Part extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

export class ContextPart extends Part {
  static override properties: PropertyDeclarations = { context: { attribute: false } };
  declare context: Context;
}

/** A page may include the script once for each embed. */
export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}

export function field(event: Event): HTMLInputElement {
  return event.currentTarget as HTMLInputElement;
}

export function count(value: number): string {
  return value.toLocaleString("en-GB");
}

/** For a button that removes something: the second click of a double click would hit what took its place. */
export function singleClick(action: () => unknown): (event: MouseEvent) => void {
  return (event) => event.detail < 2 && action();
}
