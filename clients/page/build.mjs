// Builds the page into the Python package, which ships it so that an install needs no Node.
// With --check, it only fails when the files there are out of date.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, licenceNotices } from "../bundle.mjs";

const outdir = join(import.meta.dirname, "../../ctx_lsp/web/static");
const options = { ...BUNDLE_OPTIONS, outdir, write: false, format: "esm", entryNames: "[name]" };
const builds = await Promise.all([
  build({
    ...options,
    entryPoints: ["page/page.ts", "page/page.css", "page/index.html", "vscode/media/context.svg"],
    loader: { ".html": "copy", ".svg": "copy" },
    // The library has a file of its own, so that a change to the page is a small change in git.
    alias: { cytoscape: "/cytoscape.js" },
    external: ["/cytoscape.js"],
  }),
  build({ ...options, entryPoints: { cytoscape: "cytoscape" } }),
]);
const files = new Map(builds.flatMap(({ outputFiles }) => outputFiles.map(({ path, text }) => [basename(path), text])));
files.set("third-party-notices.txt", licenceNotices(...builds));

if (process.argv.includes("--check")) {
  const stored = (name) => (existsSync(join(outdir, name)) ? readFileSync(join(outdir, name), "utf8") : undefined);
  const stale = [...new Set([...files.keys(), ...readdirSync(outdir)])].filter(
    (name) => stored(name) !== files.get(name),
  );
  if (stale.length) {
    process.stderr.write(`Out of date in ctx_lsp/web/static: ${stale.join(", ")}. Run "npm run page" in clients/.\n`);
    process.exitCode = 1;
  }
} else {
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir);
  for (const [name, text] of files) writeFileSync(join(outdir, name), text);
}
