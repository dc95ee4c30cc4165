// State in the address, as #name=text&name=text. Whatever cannot be read takes its default.

export interface Field<Value> {
  readonly fallback: Value;
  /** What it can read, for one who typed something else. */
  readonly expected?: string;
  read(text: string): Value | undefined;
  write(value: Value): string;
}

export type Fields<State> = { readonly [Name in keyof State]: Field<State[Name]> };

export function parseFragment<State>(fields: Fields<State>, fragment: string): State {
  const texts = new URLSearchParams(fragment.replace(/^#/, ""));
  const entries = Object.entries<Field<unknown>>(fields).map(([name, field]) => {
    const text = texts.get(name);
    return [name, (text === null ? undefined : field.read(text)) ?? field.fallback];
  });
  return Object.fromEntries(entries) as State;
}

export function formatFragment<State>(fields: Fields<State>, state: State): string {
  const texts = new URLSearchParams();
  for (const name in fields) {
    const field = fields[name];
    const text = field.write(state[name]);
    if (text !== field.write(field.fallback)) texts.set(name, text);
  }
  // Commas, slashes, colons and semicolons are safe in a fragment, and easier to read.
  return `#${texts.toString().replace(/%(2C|2F|3A|3B)/g, decodeURIComponent)}`;
}

/** Returns a function to call after each change. Browsers limit how often the address may change. */
export function addressKeeper(fragment: () => string): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const postpone = (): void => clearTimeout(timer);
  addEventListener("popstate", postpone);
  return () => {
    postpone();
    timer = setTimeout(() => history.replaceState(null, "", fragment()), 150);
  };
}

/** Leaves this address for Back to return to. */
export function keepInHistory(fragment: string): void {
  history.replaceState(null, "", fragment);
  history.pushState(null, "", fragment);
}

export const textField: Field<string> = { fallback: "", read: (text) => text, write: String };

export function flagField(fallback = false): Field<boolean> {
  return { fallback, read: (text) => text === "true", write: String };
}

/** The first choice is the default. */
export function choiceField<Choice extends string>(
  ...choices: [Choice, ...Choice[]]
): Field<Choice> {
  return { fallback: choices[0], read: (text) => choices.find((c) => c === text), write: String };
}

export function numberField(fallback: number, least: number, most: number): Field<number> {
  const read = (text: string) => {
    const value = parseNumbers(text, 1)?.[0];
    return value !== undefined && value >= least && value <= most ? value : undefined;
  };
  return { fallback, expected: `From ${least} to ${most}`, read, write: String };
}

export function wholeField(fallback: number, least: number, most: number): Field<number> {
  const field = numberField(fallback, least, most);
  const read = (text: string) => (/^\d+$/.test(text) ? field.read(text) : undefined);
  return { ...field, expected: `A whole number from ${least} to ${most}`, read };
}

export function listField<Item>(item: Omit<Field<Item>, "fallback">): Field<readonly Item[]> {
  return {
    fallback: [],
    read: (text) => text.split(";").flatMap((part) => item.read(part) ?? []),
    write: (items) => items.map((each) => item.write(each)).join(";"),
  };
}

/** Exactly `count` finite numbers, with commas between them. */
export function parseNumbers(text: string, count: number): number[] | undefined {
  const numbers = text.split(",").map((part) => (part.trim() ? Number(part) : NaN));
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}
