// A surface that turns a mouse, a finger or the keyboard into the same gestures.
import { html, type ReactiveElement } from "lit";
import type { Area, Span } from "../engine/core.ts";

/** In the pixels of the plot beneath. */
export type At = [number, number];

interface Gestures {
  start(at: At): void;
  move(at: At): void;
  end(): void;
}

const ARROWS: Record<string, At> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEYS = "Arrow keys move the cursor, Space presses, and Shift with an arrow drags.";

/** A finger that moves further than this many pixels is swiping, not tapping. */
const MAX_TAP_TRAVEL = 10;

export function pixelOf({ edges, values, logarithmic }: Span, value: number): number {
  const [at, from, to] = [value, ...values].map((number) => (logarithmic ? Math.log(number) : number));
  return edges[0] + ((at - from) / (to - from)) * (edges[1] - edges[0]);
}

export function valueAt({ edges, values: [from, to], logarithmic }: Span, pixel: number): number {
  const share = (pixel - edges[0]) / (edges[1] - edges[0]);
  return logarithmic ? from * (to / from) ** share : from + (to - from) * share;
}

export class Pad {
  private pressed = false;
  /** In the plot's coordinates, so that it stays on its point when the axes change. */
  private cursor?: [number, number];
  private tap?: At;

  constructor(
    private host: ReactiveElement,
    private gestures: Gestures,
    /** Whether a finger draws. Otherwise it taps, and a swipe scrolls the page. */
    public fingerDraws: boolean,
  ) {}

  private reach(at: At, starts: boolean): void {
    if (this.pressed) this.gestures.move(at);
    else if (starts) this.gestures.start(at);
    else return;
    this.pressed = true;
    this.host.requestUpdate();
  }

  private release = (): void => {
    if (this.pressed) this.gestures.end();
    this.pressed = false;
  };

  private followTap(type: string, at: At): void {
    const { tap } = this;
    const isStill = tap && Math.hypot(at[0] - tap[0], at[1] - tap[1]) <= MAX_TAP_TRAVEL;
    this.tap = type === "pointerdown" ? at : type === "pointermove" && isStill ? tap : undefined;
    if (type !== "pointerup" || !isStill) return;
    this.reach(tap, true);
    this.release();
  }

  /** `stride` is how far an arrow key moves. */
  render({ x, y }: Area, name: string, stride: At, drawing: unknown): unknown {
    const [[left, right], [top, bottom]] = [x.edges, y.edges];
    const [width, height] = [right - left, bottom - top];
    const within = ([across, down]: At): At => [
      Math.min(Math.max(across, left), right),
      Math.min(Math.max(down, top), bottom),
    ];
    const middle = (length: number, step: number) => (Math.floor(length / step / 2) + 0.5) * step;
    const cursor = within(
      this.cursor
        ? [pixelOf(x, this.cursor[0]), pixelOf(y, this.cursor[1])]
        : [left + middle(width, stride[0]), top + middle(height, stride[1])],
    );
    const point = (event: PointerEvent) => {
      const pad = event.currentTarget as Element;
      const starts = event.type === "pointerdown" && event.button === 0;
      const box = pad.getBoundingClientRect();
      const [across, down] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
      const at = within([left + across * width, top + down * height]);
      if (event.pointerType === "touch" && !this.fingerDraws) {
        this.followTap(event.type, at);
      } else if (event.type === "pointerup" || event.type === "pointercancel") {
        this.release();
      } else {
        if (starts) pad.setPointerCapture(event.pointerId);
        this.reach(at, starts);
      }
    };
    const press = (event: KeyboardEvent) => {
      const arrow = ARROWS[event.key];
      if (!arrow && event.key !== " ") return;
      event.preventDefault();
      if (!arrow || event.shiftKey) this.reach(cursor, true);
      const next: At = arrow ? [cursor[0] + arrow[0] * stride[0], cursor[1] + arrow[1] * stride[1]] : cursor;
      const moved = String(within(next)) === String(next) ? next : cursor;
      this.cursor = [valueAt(x, moved[0]), valueAt(y, moved[1])];
      if (arrow && event.shiftKey) this.reach(moved, false);
      else this.release();
      this.host.requestUpdate();
    };
    return html`<svg class="touch-pad ${this.fingerDraws ? "captures" : ""}" tabindex="0" role="application" aria-label="${name}. ${KEYS}"
      viewBox="${left} ${top} ${width} ${height}" .style=${`left:${left}px;top:${top}px;width:${width}px;height:${height}px`}
      @pointerdown=${point} @pointermove=${point} @pointerup=${point} @pointercancel=${point} @blur=${this.release}
      @keydown=${press} @keyup=${(event: KeyboardEvent) => event.key === "Shift" && this.release()}>
      ${drawing}<circle class="cursor" cx=${cursor[0]} cy=${cursor[1]} r="6" />
    </svg>`;
  }
}
