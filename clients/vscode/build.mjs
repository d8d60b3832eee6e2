import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { env, stderr } from "node:process";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, licenceNotices } from "../bundle.mjs";

rmSync(`${import.meta.dirname}/dist`, { recursive: true, force: true });
const options = { ...BUNDLE_OPTIONS, outdir: "vscode/dist" };
const builds = await Promise.all([
  build({ ...options, entryPoints: ["vscode/src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({ ...options, entryPoints: ["vscode/webview/webview.ts", "vscode/webview/webview.css"] }),
]);
writeFileSync(`${import.meta.dirname}/dist/third-party-notices.txt`, licenceNotices(...builds));
for (const name of ["CHANGELOG.md", "LICENSE"]) {
  copyFileSync(`${import.meta.dirname}/../../${name}`, `${import.meta.dirname}/${name}`);
}
const wheel = env.CTX_LSP_WHEEL;
if (wheel) copyFileSync(wheel, `${import.meta.dirname}/dist/${basename(wheel)}`);
else stderr.write("This build carries no server to install; `make dist` builds one that does.\n");
