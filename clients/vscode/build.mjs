import { copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, licenceNotices } from "../bundle.mjs";

const options = { ...BUNDLE_OPTIONS, outdir: "vscode/dist" };
const builds = await Promise.all([
  build({ ...options, entryPoints: ["vscode/src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({ ...options, entryPoints: ["vscode/webview/webview.ts", "vscode/webview/webview.css"] }),
]);
writeFileSync(`${import.meta.dirname}/dist/third-party-notices.txt`, licenceNotices(...builds));
for (const name of ["CHANGELOG.md", "LICENSE"]) {
  copyFileSync(`${import.meta.dirname}/../../${name}`, `${import.meta.dirname}/${name}`);
}
