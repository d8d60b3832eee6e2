/** Turns the server's answers into the rows of the sidebar. */

import { type ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import {
  commitHash,
  fileName,
  type Finding,
  type Hit,
  isContested,
  leftOut,
  type Location,
  type Overview,
  placeOf,
  type Related,
  type Setting,
  standaloneMessage,
  gloss,
} from "../../../wire";
import { CONFLICT_ICON, TYPE_ICONS } from "../icons";
import { OPEN_PLACE, type Place, placeOfContext, placeOfLocation } from "../places";
import { oneLine } from "../plainText";
import type { Rooted } from "../protocol";

/** A label can be coloured only by decorating its row's URI. */
export const CONFLICT_URI = Uri.parse("ctx-lsp:conflict");
/** A longer section starts folded, so that the sections below it stay in sight. */
const MAX_OPEN_ROWS = 12;

export class Row extends TreeItem {
  children: Row[] = [];

  constructor(label: string, description: string, tooltip: string[] = []) {
    super(oneLine(label));
    this.description = oneLine(description);
    this.tooltip = tooltip.filter(Boolean).join("\n");
  }

  opening(place: Place, icon: ThemeIcon, isConflict = false): this {
    this.command = { command: OPEN_PLACE, title: "Open", arguments: [place] };
    this.iconPath = isConflict ? CONFLICT_ICON : icon;
    if (isConflict) this.resourceUri = CONFLICT_URI;
    return this;
  }

  holding(children: Row[], isOpen: boolean): this {
    this.children = children;
    this.collapsibleState = isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
    return this;
  }
}

export function overviewRows({ rootUri, ...overview }: Rooted<Overview>): Row[] {
  const settings = (areDirect: boolean) =>
    overview.settings
      .filter(({ through }) => (through === null) === areDirect)
      .flatMap((setting) => settingRow(rootUri, setting, setting.through));
  const hits = (found: Hit[]) => found.map((hit) => hitRow(rootUri, hit));
  const sections = {
    Conflicts: overview.findings.flatMap((finding) => findingRow(rootUri, finding, overview.subject.path)),
    Config: settings(true),
    "Config through imports": settings(false),
    Docs: hits(overview.docs),
    Tests: hits(overview.tests),
    "CI failures": hits(overview.failures),
    Commits: hits(overview.commits),
  };
  return Object.entries(sections)
    .filter(([, rows]) => rows.length)
    .map(([title, rows]) => new Row(title, String(rows.length)).holding(rows, rows.length <= MAX_OPEN_ROWS));
}

export function relatedRows(related: Rooted<Related>): Row[] {
  const { rootUri, setting, results } = related;
  const rest = related.more_files ? [new Row(leftOut(related), "", ["ctx-lsp related --all lists them"])] : [];
  const places = setting?.locations.map((place) => locationRow(rootUri, place, isContested(setting, place))) ?? [];
  return [...places, ...results.map((hit) => hitRow(rootUri, hit)), ...rest];
}

function findingRow(rootUri: string, finding: Finding, path: string | null): Row[] {
  const here = finding.locations.find((location) => location.path === path) ?? finding.locations[0];
  if (!here) return [];
  const values = [...new Set([here, ...finding.locations].map(({ value }) => value))].join(" ≠ ");
  const row = new Row(finding.setting, values, [standaloneMessage(finding), finding.reason, finding.rule]);
  const sides = finding.locations.map((location) => locationRow(rootUri, location, false));
  return [row.opening(placeOfLocation(rootUri, here), CONFLICT_ICON, true).holding(sides, true)];
}

function settingRow(rootUri: string, setting: Setting, through: string | null): Row[] {
  const valued = setting.locations.filter(({ value }) => value !== null);
  const source = valued.find(({ role }) => role === "configured") ?? valued[0] ?? setting.locations[0];
  if (!source) return [];
  const description = through === null ? shortPlace(source) : `through ${fileName(through)}`;
  const row = new Row(assignment(setting.name, source), description, describe(source));
  row.opening(placeOfLocation(rootUri, source), TYPE_ICONS.config_schema, setting.findings.length > 0);
  const places = setting.locations.map((place) => locationRow(rootUri, place, isContested(setting, place)));
  return [places.length > 1 ? row.holding(places, false) : row];
}

function locationRow(rootUri: string, location: Location, isConflict: boolean): Row {
  const row = new Row(
    assignment(location.name, location),
    `${shortPlace(location)} · ${location.role}`,
    describe(location),
  );
  return row.opening(placeOfLocation(rootUri, location), TYPE_ICONS[location.type], isConflict);
}

function hitRow(rootUri: string, hit: Hit): Row {
  const place = hit.path === null ? commitHash(hit).slice(0, 8) : fileName(hit.path);
  const description = place === hit.name ? (hit.path ?? "").slice(0, -place.length) : place;
  const row = new Row(hit.name, description, [placeOf(hit), hit.snippet, hit.reason]);
  return row.opening(placeOfContext(rootUri, hit), TYPE_ICONS[hit.type]);
}

function assignment(name: string, location: Location): string {
  return location.value === null ? name : `${name} = ${location.value} ${gloss(location)}`;
}

function shortPlace({ path, line }: Location): string {
  return `${fileName(path)}:${line}`;
}

function describe({ path, line, role, meaning, note, reason }: Location): string[] {
  return [`${path}:${line} (${role})`, meaning, note, reason];
}
