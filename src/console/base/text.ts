export function decimal(value: number, places = 2): string {
  return String(Number(value.toFixed(places)));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function listed(items: readonly string[]): string {
  return new Intl.ListFormat("en").format(items);
}

/** Those of a list that are text, where the others are false or missing. */
export function present(items: readonly (string | false | undefined)[]): string[] {
  return items.filter((item): item is string => Boolean(item));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
