import { element } from "../base/dom.js";

const ORDER = new Intl.Collator("en", { numeric: true });
const compareNames = (a: string, b: string) => ORDER.compare(a, b);

/** A select of names. It is changed in place, so that it keeps its scroll and stays open. */
export class NameList {
  readonly #options = new Map<string, HTMLOptionElement>();

  constructor(
    private readonly select: HTMLSelectElement,
    onChoice: (name: string) => void,
    private readonly decorate?: (option: HTMLOptionElement) => void,
  ) {
    select.addEventListener("input", () => onChoice(select.value));
  }

  show(names: Iterable<string>, chosen: string | null): void {
    const added = new Set(names);
    for (const [name, option] of this.#options) {
      if (added.delete(name)) continue;
      option.remove();
      this.#options.delete(name);
    }
    if (added.size > 0) this.#insert([...added].sort(compareNames));
    const option = chosen === null ? undefined : this.#options.get(chosen);
    if (!option) this.select.selectedIndex = -1;
    else if (!option.selected) option.selected = true;
  }

  #insert(sortedNames: string[]): void {
    const listed = [...this.select.options];
    let next = 0;
    for (const name of sortedNames) {
      while (compareNames(listed[next]?.value ?? name, name) < 0) next++;
      const option = element("option", { value: name }, name || "(no name)");
      this.decorate?.(option);
      this.#options.set(name, option);
      this.select.insertBefore(option, listed[next] ?? null);
    }
  }
}
