import { html, nothing, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import qrcode from "qrcode-generator";
import { saveExperiment } from "../ui/downloads.ts";
import { count, define } from "../ui/element.ts";
import { checkbox, reachWarning } from "./dialog.ts";
import { SharingPart } from "./sharing.ts";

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

class Share extends SharingPart {
  static override properties = {
    withFingerprint: { state: true },
    enlarged: { state: true },
  };
  declare withFingerprint?: boolean;
  declare enlarged?: boolean;

  private hasCopied = false;

  private get view() {
    const { store } = this.context;
    return { ...store.view, at: this.at, fingerprint: this.withFingerprint ? store.fingerprint : undefined };
  }

  private get link(): string {
    const { store, home } = this.context;
    return `${home}#${store.study?.links.fragment(this.view)}`;
  }

  protected override updated(changed: PropertyValues): void {
    // The link is copied when the dialog opens, and again whenever a box changes it.
    const isNew = !this.hasCopied;
    if (
      this.context.store.study?.links.tooLong ||
      !(isNew || changed.has("at") || changed.has("withFingerprint"))
    )
      return;
    this.hasCopied = true;
    // The dialog must be open before a selection in it can be copied.
    requestAnimationFrame(() => this.copy(this.link));
  }

  protected override render(): unknown {
    const { store, home } = this.context;
    if (store.study?.links.tooLong) return [this.renderOmissions("link", this.view), this.renderError()];
    const { link } = this;
    const fingerprint = store.fingerprint;
    const check = `Have the reader's page confirm the result (${fingerprint ?? "once training has ended"})`;
    return html`<p>The link holds the whole experiment, and replays it bit for bit.</p>
      ${this.renderCopyable("Link", link)}
      ${this.renderUpdateChoice()}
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
      ${this.renderOmissions("link", this.view)}
      ${this.renderError()}
      <button class="qr-frame" aria-pressed=${Boolean(this.enlarged)} @click=${() => {
        this.enlarged = !this.enlarged;
      }}>
        ${guard([link], () => qrPicture(link))}<span>${this.enlarged ? "Shrink" : "Enlarge for a lecture hall"}</span>
      </button>`;
  }
}

define("cd-share", Share);
