// What the builds of the extension and of the page share.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const BUNDLE_OPTIONS = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  metafile: true,
  target: ["es2023", "chrome123", "firefox120", "safari17.5"],
  logLevel: "warning",
};

/** The licences of the packages that the builds hold. */
export function licenceNotices(...builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(import.meta.dirname, folder, file), "utf8");
    const { name, version } = JSON.parse(read("package.json"));
    const licence = readdirSync(join(import.meta.dirname, folder)).find((file) => /^licen[sc]e/i.test(file));
    return `${name} ${version}\n\n${read(licence).trim()}\n`;
  });
  return notices.join("\n\n");
}
