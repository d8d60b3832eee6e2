// Writes shapes.ts from the JSON Schemas. With --check, it fails if that file is behind them.
import console from "node:console";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { compile } from "json-schema-to-typescript";

const TOPS = { search: "SearchResult", related: "Surroundings", environments: "Environments" };
const target = new URL("shapes.ts", import.meta.url);

const $defs = {};
for (const [name, title] of Object.entries(TOPS)) {
  const text = readFileSync(new URL(`../schema/${name}.schema.json`, import.meta.url), "utf8");
  const { $defs: inner, ...top } = JSON.parse(text.replaceAll(/(?<=\w)Json"/g, '"'));
  Object.assign($defs, inner, { [title]: { ...top, title } });
}
// The schemas leave room for more types than the clients have icons for.
for (const name of ["Context", "Hit", "Location"]) $defs[name].properties.type.tsType = "ContextType";

const shapes = await compile(
  { anyOf: Object.values(TOPS).map((title) => ({ $ref: `#/$defs/${title}` })), $defs },
  "Answer",
  {
    additionalProperties: false,
    bannerComment: '// Made from schema/ by `npm run shapes`.\n\nimport type { ContextType } from "./wire";\n',
    style: { printWidth: 120, bracketSpacing: true },
  },
);
if (!process.argv.includes("--check")) {
  writeFileSync(target, shapes);
} else if (readFileSync(target, "utf8") !== shapes) {
  console.error("shapes.ts is behind schema/; run `npm run shapes`");
  process.exitCode = 1;
}
