/** Remembers how far each entry of the history was scrolled and which link had the focus, for Back and reload. */

interface Place {
  top: number;
  link: number;
}

const links = () => [...document.querySelectorAll<HTMLElement>("main a")];
let shownEntry: string | undefined;

/** The browser would restore the place before the view has its answer, and so too early. */
history.scrollRestoration = "manual";

export function leavePlace(): void {
  const place: Place = { top: scrollY, link: links().indexOf(document.activeElement as HTMLElement) };
  if (shownEntry) sessionStorage.setItem(shownEntry, JSON.stringify(place));
  shownEntry = undefined;
}

/** Call it once the view is drawn. It acts once for each arrival, and a new entry starts at the top. */
export function takePlace(): void {
  if (shownEntry) return;
  shownEntry = (history.state as string | null) ?? `place ${Math.random()}`;
  history.replaceState(shownEntry, "");
  const { top = 0, link = -1 } = JSON.parse(sessionStorage.getItem(shownEntry) ?? "{}") as Partial<Place>;
  links()[link]?.focus({ preventScroll: true });
  scrollTo(0, top);
}
