/** Inputs that mirror a parameter of the address, and the areas that show the answers. */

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
  const send = () => {
    if (!input.isConnected || input.dataset.sent === input.value) return;
    input.dataset.sent = input.value;
    adjust({ [name]: input.value, ...reset });
  };
  const changed = (event: Event) => {
    // While an input method composes Chinese, the field holds pinyin that is not the query.
    if (event instanceof InputEvent && event.isComposing) return;
    clearTimeout(timer);
    timer = window.setTimeout(send, TYPING_PAUSE_MS);
  };
  input.addEventListener(
    "keydown",
    ({ key, isComposing }) => ["Enter", "ArrowDown"].includes(key) && !isComposing && send(),
  );
  input.addEventListener("input", changed);
  input.addEventListener("compositionend", changed);
  return input;
}

/** Sets fields from the address. A field whose own value got there is left alone, since the user may have typed on. */
export function fill(fields: HTMLInputElement[], parameters: URLSearchParams): void {
  for (const input of fields) {
    const value = parameters.get(input.name) ?? "";
    if (input.dataset.sent !== value) input.value = input.dataset.sent = value;
  }
}

export function chip(label: string, className: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: `chip ${className}`, onclick }, label);
}

const shownAnswers = new WeakMap<HTMLElement, string>();

/** Leaves `parent` alone when it shows this answer already, so that a refresh keeps focus, folding and scrolling. */
export function showAnswer(parent: HTMLElement, answer: unknown, build: () => HTMLElement[]): void {
  const key = JSON.stringify(answer);
  if (shownAnswers.get(parent) === key) return;
  shownAnswers.set(parent, key);
  parent.replaceChildren(...build());
}
