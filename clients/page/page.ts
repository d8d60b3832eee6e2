/** Shows the view that the address names, and keeps it current. */

import { element } from "../dom";
import { currentAddress, type View } from "./address";
import { ask, keepToken, Refused, startAsking } from "./api";
import { detailsView } from "./details";
import { environmentsView } from "./environments";
import { leavePlace, takePlace } from "./scrolling";
import { searchView } from "./search";
import { settingsView } from "./settings";

const POLL_MS = 1000;
const BUILD_POLL_MS = 250;

const find = (selector: string) => document.querySelector(selector) as HTMLElement;
const main = find("main");
const failure = element("p", { className: "error", role: "alert", hidden: true });
const search = searchView();
const views = new Map([
  ["search", search],
  ["settings", settingsView()],
  ["environments", environmentsView()],
  ["context", detailsView()],
]);
let loading = new AbortController();
/** The state of the index that the view shows; undefined until the first build has ended. */
let generation: number | undefined;

function currentView(): View {
  return views.get(currentAddress().view) ?? search;
}

async function render(): Promise<void> {
  const view = currentView();
  if (!view.root.isConnected) {
    for (const other of views.values()) other.leave?.();
    main.replaceChildren(failure, view.root);
    view.root.classList.add("stale");
    view.field?.focus({ preventScroll: true });
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = views.get(link.hash.slice(1).split("?")[0] ?? "") === view ? "page" : null;
    // A tab leads back to its view as the user left it.
    if (link.ariaCurrent && views.has(currentAddress().view)) link.hash = location.hash;
  }
  loading.abort();
  const { signal } = (loading = new AbortController());
  main.ariaBusy = "true";
  let message = "";
  await view.update(currentAddress().parameters, signal).catch((error: Error) => (message = error.message));
  if (signal.aborted) return;
  main.ariaBusy = "false";
  view.root.className = message ? "stale failed" : "";
  Object.assign(failure, { textContent: message, hidden: !message });
  takePlace();
}

async function poll(): Promise<void> {
  const state = await ask("/api/state").catch((error: Error) => error);
  const label = find("#state");
  if (!(state instanceof Error)) {
    const isIndexing = !state.is_built || state.percentage !== null;
    label.className = isIndexing ? "busy" : "current";
    label.textContent = isIndexing ? `Indexing ${state.percentage ?? 0}%` : "Up to date";
    find("#project").textContent = state.project;
    document.title = `${state.project} · ctx-lsp`;
    const troubles = state.troubles.join("\n");
    Object.assign(find("#notice"), { textContent: troubles, hidden: !troubles });
    if (generation !== undefined && generation !== state.generation) void render();
    if (state.is_built) generation = state.generation;
  } else {
    Object.assign(label, {
      className: "lost",
      textContent: state instanceof Refused ? "Token needed" : "Server stopped",
    });
    generation = -1;
  }
  if (generation !== undefined) startAsking();
  setTimeout(() => void poll(), label.className === "busy" ? BUILD_POLL_MS : POLL_MS);
}

addEventListener("hashchange", () => {
  leavePlace();
  void render();
});
addEventListener("pagehide", leavePlace);
addEventListener("adjust", () => void render());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const { field } = currentView();
  if (field) field.select();
  else location.assign("#search");
});
keepToken();
void render();
void poll();
