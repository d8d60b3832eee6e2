import { element } from "../../dom";
import { depthChoice } from "../../graph/depth";
import { GraphView } from "../../graph/view";
import type { FromWebview, ToWebview } from "./messages";

const vscode = acquireVsCodeApi();
const send = (message: FromWebview) => vscode.postMessage(message);

const header = element("header");
const host = element("main", { hidden: true });
document.body.append(header, host);
const view = new GraphView(host, ({ id }) => send({ kind: "open", id }));

addEventListener("message", ({ data: { graph, heading, depth } }: MessageEvent<ToWebview>) => {
  header.replaceChildren(element("span", { className: "heading" }, heading));
  host.hidden = !graph;
  if (!graph) return;
  header.append(depthChoice(depth, (depth) => send({ kind: "load", depth })));
  view.show(graph);
});
// VS Code changes the theme by rewriting the variables on the root element.
new MutationObserver(() => view.followTheme()).observe(document.documentElement, { attributeFilter: ["style"] });
send({ kind: "load" });
