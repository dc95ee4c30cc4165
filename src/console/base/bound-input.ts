import { showFault } from "./dom.js";
import type { Field } from "./fragment.js";

/**
 * Keeps a control and a value alike. What cannot be read is pointed out, and changes nothing.
 * Returns a function that shows the value, and any fault that has been found in it.
 */
export function bindInput<Value>(
  control: HTMLInputElement,
  field: Omit<Field<Value>, "fallback">,
  get: () => Value,
  set: (value: Value) => void,
): (fault?: string) => void {
  let lastFault: string | undefined;
  let isUnreadable = false;
  const show = (fault?: string): void => {
    lastFault = fault;
    if (isUnreadable) return;
    const text = field.write(get());
    const typed = field.read(control.value);
    if (control.type === "checkbox") control.checked = text === "true";
    else if (control.type === "radio") control.checked = text === control.value;
    // What is being typed, such as "1.", is left alone while it means the same.
    else if (typed === undefined || field.write(typed) !== text) control.value = text;
    showFault(control, fault);
  };
  control.addEventListener("input", () => {
    const text = control.type === "checkbox" ? String(control.checked) : control.value;
    const value = control.validity.badInput ? undefined : field.read(text);
    isUnreadable = value === undefined;
    if (value === undefined) showFault(control, field.expected);
    else set(value);
  });
  control.addEventListener("blur", () => {
    isUnreadable = false;
    show(lastFault);
  });
  return show;
}
