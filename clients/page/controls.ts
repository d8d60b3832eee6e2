/** Inputs that mirror a parameter of the address. */

import { element } from "../dom";
import { adjust } from "./address";

const TYPING_PAUSE_MS = 60;

export function field(
  name: string,
  label: string,
  placeholder: string,
  reset: Record<string, string>,
): HTMLInputElement {
  const input = element("input", { type: "search", name, ariaLabel: label, placeholder });
  Object.assign(input, { autocomplete: "off", spellcheck: false });
  let timer = 0;
  const changed = (event: Event) => {
    // While an input method composes Chinese, the field holds pinyin that is not the query.
    if (event instanceof InputEvent && event.isComposing) return;
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      input.dataset.sent = input.value;
      if (input.isConnected) adjust({ [name]: input.value, ...reset });
    }, TYPING_PAUSE_MS);
  };
  input.addEventListener("input", changed);
  input.addEventListener("compositionend", changed);
  return input;
}

/** Sets fields from the address, but not while the user is ahead of it. */
export function fill(fields: HTMLInputElement[], parameters: URLSearchParams): void {
  for (const input of fields) {
    const value = parameters.get(input.name) ?? "";
    const isTyped = input === document.activeElement && input.dataset.sent === value;
    if (!isTyped) input.value = input.dataset.sent = value;
  }
}

export function chip(label: string, className: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: `chip ${className}`, onclick }, label);
}
