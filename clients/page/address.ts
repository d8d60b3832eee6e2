/** A view keeps all of its state in the address, as `#view?parameters`, so that links and Back work. */

export interface View {
  root: HTMLElement;
  /** Brings the view in line with the address. It must change nothing once `signal` is aborted. */
  update(parameters: URLSearchParams, signal: AbortSignal): Promise<void>;
  /** Frees what the view needs only while it is shown. */
  leave?(): void;
  /** The field that "/" moves the focus to. */
  field?: HTMLInputElement;
}

type Values = Record<string, string | number>;

export function currentAddress(): { view: string; parameters: URLSearchParams } {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, parameters: new URLSearchParams(query.join("?")) };
}

/** An empty value removes its parameter. */
export function address(view: string, values: Values, kept = new URLSearchParams()): string {
  const entries = Object.entries({ ...Object.fromEntries(kept), ...values }).filter(([, value]) => value !== "");
  const query = new URLSearchParams(entries.map(([name, value]) => [name, String(value)])).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}

/** Changes parameters of the current view without adding to the history. */
export function adjust(values: Values): void {
  const { view, parameters } = currentAddress();
  history.replaceState(history.state, "", address(view || "search", values, parameters));
  dispatchEvent(new Event("adjust"));
}
