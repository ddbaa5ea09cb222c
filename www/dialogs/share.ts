import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import qrcode from "qrcode-generator";
import { saveExperiment, savePage } from "../ui/downloads.ts";
import { count, define } from "../ui/element.ts";
import { checkbox, DialogPart, reachWarning } from "./dialog.ts";

/** Some mail and chat tools cut longer links. */
const SAFE_LENGTH = 2000;
/** The bytes that the largest QR code holds. */
const QR_CAPACITY = 2953;

function qrPicture(text: string): unknown {
  if (text.length > QR_CAPACITY) return html`<p class="aside">This link is too long for a QR code.</p>`;
  const code = qrcode(0, "L");
  code.addData(text);
  code.make();
  const size = code.getModuleCount();
  let path = "";
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++)
      if (code.isDark(row, column)) path += `M${column + 4} ${row + 4}h1v1h-1z`;
  }
  return html`<svg class="qr" viewBox="0 0 ${size + 8} ${size + 8}" role="img" aria-label="The link as a QR code">
    <path d=${path} />
  </svg>`;
}

class Share extends DialogPart {
  static override properties = {
    at: { state: true },
    withFingerprint: { state: true },
    enlarged: { state: true },
  };
  declare at?: number;
  declare withFingerprint?: boolean;
  declare enlarged?: boolean;

  private made = { key: [] as unknown[], link: "" };

  private get view() {
    const { store } = this.context;
    return { ...store.view, at: this.at, fingerprint: this.withFingerprint ? store.fingerprint : undefined };
  }

  /** Packing own data into a link is too slow to repeat for every frame of training. */
  private get link(): string {
    const { store, home } = this.context;
    const key = [store.study, store.view, this.at, this.view.fingerprint];
    if (key.some((part, index) => part !== this.made.key[index]))
      this.made = { key, link: `${home}#${store.fragment(this.view)}` };
    return this.made.link;
  }

  protected override firstUpdated(): void {
    // The dialog must be open before a selection in it can be copied.
    requestAnimationFrame(() => this.copy(this.link));
  }

  protected override render(): unknown {
    const { store, home } = this.context;
    const { link } = this;
    const shown = store.study?.player.shown ?? 0;
    const needs = store.study?.opened.needs;
    const fingerprint = store.fingerprint;
    const check = `Have the reader's page confirm the result (${fingerprint ?? "once training has ended"})`;
    return html`<p>The link holds the whole experiment, and replays it bit for bit.</p>
      ${this.renderCopyable("Link", link)}
      ${checkbox(`Open at update ${count(this.at ?? shown)}`, this.at !== undefined, (on) => {
        this.at = on ? shown : undefined;
      })}
      ${checkbox(
        check,
        Boolean(this.withFingerprint),
        (on) => {
          this.withFingerprint = on;
        },
        !fingerprint,
      )}
      ${reachWarning(home)}
      ${
        link.length > SAFE_LENGTH
          ? html`<p class="banner"><span>This link has ${count(link.length)} characters. Some mail and chat tools cut
              those over ${count(SAFE_LENGTH)}.</span>${this.button("Save as a file", () => saveExperiment(store))}</p>`
          : nothing
      }
      ${
        needs && needs.kind !== "bundled"
          ? html`<p class="banner"><span>Your data is not in the link, so readers will be asked for the same file.</span>
              ${this.button("Download as one file", () => savePage(store, home, this.view))}</p>`
          : nothing
      }
      ${this.renderError()}
      <button class="qr-frame" aria-pressed=${Boolean(this.enlarged)} @click=${() => {
        this.enlarged = !this.enlarged;
      }}>
        ${guard([link], () => qrPicture(link))}<span>${this.enlarged ? "Shrink" : "Enlarge for a lecture hall"}</span>
      </button>`;
  }
}

define("cd-share", Share);
