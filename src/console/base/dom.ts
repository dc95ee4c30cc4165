// Text reaches the page only as text nodes, so no name can become markup.

type Tags = HTMLElementTagNameMap;

export function byId<Tag extends keyof Tags>(id: string, tag: Tag): Tags[Tag] {
  const found = document.querySelector<Tags[Tag]>(`${tag}#${id}`);
  if (!found) throw new Error(`the page has no ${tag}#${id}`);
  return found;
}

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onClick(id: string, action: () => void): HTMLButtonElement {
  const button = byId(id, "button");
  button.addEventListener("click", action);
  return button;
}

export function onSubmit(id: string, action: () => void): void {
  byId(id, "form").addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export function checkedValue(radioName: string): string | undefined {
  return document.querySelector<HTMLInputElement>(`[name="${radioName}"]:checked`)?.value;
}

export type Tone = "plain" | "good" | "bad";

export function setOutput(id: string, text: string, tone: Tone = "plain"): void {
  const output = byId(id, "output");
  // A screen reader would announce even the same text again.
  if (output.value !== text) output.value = text;
  output.dataset.tone = tone;
}

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw a map of this size.");
  return context;
}

/** Shows at a control why its value cannot be used. With no text, the value is good. */
export function showFault(control: HTMLInputElement, text = ""): void {
  if (control.validity.customError ? control.validationMessage === text : !text) return;
  control.setCustomValidity(text);
  control.ariaInvalid = text ? "true" : null;
  const holder = control.closest("label, li, td");
  holder?.querySelector(".fault")?.remove();
  if (text) holder?.append(element("small", { className: "fault", ariaHidden: "true" }, text));
}

/** A row of a list, which can be brought up to date. */
export interface Row {
  readonly node: HTMLElement;
  show?(): void;
}

/** Keeps a row for each key. Those that stay are left in place, so that typing is not disturbed. */
export class Rows<Key> {
  readonly #rows = new Map<Key, Row>();

  constructor(
    private readonly list: HTMLElement,
    private readonly rowOf: (key: Key) => Row,
  ) {}

  show(keys: Iterable<Key>): void {
    const wanted = new Set(keys);
    for (const [key, { node }] of this.#rows) {
      if (wanted.has(key)) continue;
      node.remove();
      this.#rows.delete(key);
    }
    let next = this.list.firstElementChild;
    for (const key of wanted) {
      const row = this.#rows.get(key) ?? this.rowOf(key);
      this.#rows.set(key, row);
      if (row.node === next) next = next.nextElementSibling;
      else this.list.insertBefore(row.node, next);
      row.show?.();
    }
  }
}
