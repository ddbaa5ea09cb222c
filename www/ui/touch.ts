// What can be done to a figure by hand: pressing spots, moving and drawing points, and painting pixels.
import { html, nothing, type PropertyValues, svg } from "lit";
import type { Area, Edit, Touch } from "../engine/core.ts";
import { define, Part } from "./element.ts";
import { type At, Pad, pixelOf, valueAt } from "./pad.ts";

/** How a figure acts on its panel and its experiment. */
export interface Actions {
  /** Resolves to the refusal, if there is one. */
  edit(edits: Edit[] | string): Promise<string | undefined>;
  option(name: string): string | undefined;
  setOption(name: string, value: string): void;
}

const MAX_POINTS = 2000;
/** In pixels: how near a point a press takes hold of it, and how far apart drawn points fall. */
const GRAB_RADIUS = 9;
const SPACING = 7;

abstract class Touchable<T> extends Part {
  static override properties = {
    touch: { attribute: false },
    area: { attribute: false },
    actions: { attribute: false },
  };
  declare touch: T;
  declare area: Area;
  declare actions: Actions;
  protected tool = 0;
  protected abstract pad: Pad;

  protected renderTools(tools: string[], clear: () => void): unknown {
    const choose = (index: number) => {
      this.tool = index;
      this.requestUpdate();
    };
    const toggleFinger = () => {
      this.pad.fingerDraws = !this.pad.fingerDraws;
      this.requestUpdate();
    };
    return html`<div class="chips touch-tools">
      ${tools.map((name, index) => html`<button aria-pressed=${index === this.tool} @click=${() => choose(index)}>${name}</button>`)}
      <button @click=${clear}>Clear</button>
      <button class="finger" aria-pressed=${this.pad.fingerDraws} title="While this is off, a swipe scrolls the page"
        @click=${toggleFinger}>Swipe draws</button>
    </div>`;
  }
}

class Points extends Touchable<Extract<Touch, { points: unknown }>["points"]> {
  /** The rows as the user has edited them, until a figure of the new experiment arrives. */
  private working?: number[][];
  private accepted = false;
  private held = -1;
  private lastAdded?: At;
  protected pad = new Pad(
    this,
    {
      start: (at) => {
        this.working = [...(this.working ?? this.touch.rows)];
        this.accepted = false;
        this.lastAdded = undefined;
        const distances = this.working.map((row) => this.distance(row, at));
        const nearest = Math.min(...distances);
        this.held = nearest <= GRAB_RADIUS ? distances.indexOf(nearest) : -1;
        if (this.held < 0 || this.tool === 1) this.drag(at);
      },
      move: (at) => this.drag(at),
      end: () => this.commit(),
    },
    false,
  );

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("touch")) return;
    const hasOtherData =
      this.working?.length === 0 && String(changed.get("touch")?.rows) !== String(this.touch.rows);
    if (this.accepted || hasOtherData) this.working = undefined;
  }

  private place(row: number[]): At {
    const { x, y } = this.area;
    return [pixelOf(x, row[0]), row.length > 1 ? pixelOf(y, row[1]) : y.edges[1] - 5];
  }

  private distance(row: number[], [x, y]: At): number {
    const [across, down] = this.place(row);
    return Math.hypot(across - x, row.length > 1 ? down - y : 0);
  }

  private drag(at: At): void {
    const rows = this.working ?? [];
    const values = [valueAt(this.area.x, at[0]), valueAt(this.area.y, at[1])];
    const row = values.slice(0, this.touch.rows[0]?.length).map((value) => Number(value.toFixed(3)));
    if (this.tool === 1) {
      const kept = rows.filter((other) => this.distance(other, at) > GRAB_RADIUS);
      this.working = kept.length > 0 ? kept : rows.slice(0, 1);
    } else if (this.held >= 0) {
      rows[this.held] = row;
    } else if (
      rows.length < MAX_POINTS &&
      (!this.lastAdded || this.distance(row, this.lastAdded) >= SPACING)
    ) {
      rows.push(row);
      this.lastAdded = at;
    }
  }

  private async commit(): Promise<void> {
    const rows = this.working;
    // An experiment needs data, so it keeps the last points until there is a new one.
    if (rows?.length === 0) return this.requestUpdate();
    const same = String(rows) === String(this.touch.rows);
    const refusal = !same && (await this.actions.edit([{ op: "set", path: "data.rows", value: rows }]));
    if (this.working !== rows) return;
    if (same || refusal) this.working = undefined;
    this.accepted = true;
    this.requestUpdate();
  }

  protected override render(): unknown {
    const clear = () => {
      this.working = [];
      this.accepted = false;
      this.tool = 0;
      this.requestUpdate();
    };
    const dots = this.working?.map((row) => `M${this.place(row).join(" ")}h0`).join("");
    const name = `${(this.working ?? this.touch.rows).length} data points`;
    const [[left, right], [top, bottom]] = [this.area.x.edges, this.area.y.edges];
    const blank = svg`<rect class="blank" x=${left} y=${top} width=${right - left} height=${bottom - top} />
      <text x=${(left + right) / 2} y=${(top + bottom) / 2}>Add the new points</text>`;
    const drawing = dots ? svg`<path class="dots" d=${dots} />` : this.working ? blank : nothing;
    return html`${this.pad.render(this.area, name, [8, 8], drawing)}
      ${this.renderTools(["Add or move", "Erase"], clear)}`;
  }
}

class Paint extends Touchable<Extract<Touch, { paint: unknown }>["paint"]> {
  private last: At = [0, 0];
  protected pad = new Pad(
    this,
    {
      start: (at) => this.stroke(at, at),
      move: (at) => this.stroke(this.last, at),
      end: () => {},
    },
    true,
  );

  /** The option is ahead of the figure while an answer is on its way. */
  private get pixels(): string[] {
    const given = [...(this.actions.option(this.touch.option) ?? "")];
    return given.length === [...this.touch.pixels].length ? given : [...this.touch.pixels];
  }

  private stroke(from: At, to: At): void {
    const { x, y } = this.area;
    const { pixels } = this;
    const width = x.values[1];
    const brush = this.touch.brushes[this.tool]?.[1] ?? "1";
    // Handwritten digits are two or three pixels thick; on a small grid a brush covers one.
    const radius = width >= 20 ? 1.25 : 0;
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / 2) || 1;
    for (let step = 0; step <= steps; step++) {
      const [across, down] = [x, y].map((span, axis) => {
        const value = valueAt(span, from[axis] + ((to[axis] - from[axis]) * step) / steps);
        return Math.min(value, span.values[1] - 0.01);
      });
      for (let index = 0; index < pixels.length; index++) {
        const [column, row] = [index % width, Math.floor(index / width)];
        const under = column === Math.floor(across) && row === Math.floor(down);
        if (under || Math.hypot(column + 0.5 - across, row + 0.5 - down) < radius) pixels[index] = brush;
      }
    }
    this.last = to;
    this.actions.setOption(this.touch.option, pixels.join(""));
  }

  protected override render(): unknown {
    const { touch, area, pixels } = this;
    const width = area.x.values[1];
    const [across, down] = [area.x, area.y].map((span) => pixelOf(span, 1) - pixelOf(span, 0));
    const drawn = [...touch.pixels];
    const unconfirmed = pixels.flatMap((pixel, index) =>
      pixel === drawn[index]
        ? []
        : svg`<rect data-pixel=${pixel} x=${pixelOf(area.x, index % width)} y=${pixelOf(area.y, Math.floor(index / width))}
            width=${across} height=${down} />`,
    );
    const clear = () => this.actions.setOption(touch.option, "0".repeat(pixels.length));
    return html`${this.pad.render(area, "Image to paint on", [across, down], unconfirmed)}
      ${this.renderTools(
        touch.brushes.map(([label]) => label),
        clear,
      )}`;
  }
}

define("cd-points", Points);
define("cd-paint", Paint);

export function touchLayer(touch: Touch, area: Area, actions: Actions): unknown {
  if ("points" in touch)
    return html`<cd-points .touch=${touch.points} .area=${area} .actions=${actions}></cd-points>`;
  if ("paint" in touch)
    return html`<cd-paint .touch=${touch.paint} .area=${area} .actions=${actions}></cd-paint>`;
  const { option, spots } = touch.spots;
  return spots.map(
    ({ at: [x, y], label, value }) => html`<button class="spot" aria-label=${label} title=${label}
      .style=${`left:${pixelOf(area.x, x)}px;top:${pixelOf(area.y, y)}px`} @click=${() => actions.setOption(option, value)}></button>`,
  );
}
