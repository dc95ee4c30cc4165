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
