import { type Context, fileName, type Graph } from "../wire";
import { FONT_SIZE } from "./style";

const FILE_WIDTH = 130;
const NAME_WIDTH = 170;
const MAX_CHARACTERS = 80;

/** The text of each node, by id, and the width of the box that holds it. */
export function labelsOf({ root, contexts }: Graph, fontFamily: string): Map<string, { text: string; width: number }> {
  const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const paths = [...new Set(contexts.flatMap(({ path }) => path ?? []))];
  const rootPath = contexts.find(({ id }) => id === root)?.path;

  const shortened = (text: string, width: number) => {
    if (ruler.measureText(text).width <= width) return text;
    const kept = Array.from(text).slice(0, MAX_CHARACTERS);
    while (ruler.measureText(`${kept.join("")}…`).width > width) kept.pop();
    return `${kept.join("").trimEnd()}…`;
  };
  const distinctName = (path: string) => {
    const isShared = paths.some((other) => other !== path && fileName(other) === fileName(path));
    return isShared ? path.split("/").slice(-2).join("/") : fileName(path);
  };
  const textOf = ({ name, path, kind }: Context) => {
    if (path !== null && kind === "file") return shortened(distinctName(path), FILE_WIDTH + NAME_WIDTH);
    if (path === null || path === rootPath || kind === "described") return shortened(name, FILE_WIDTH + NAME_WIDTH);
    return `${shortened(distinctName(path), FILE_WIDTH)} › ${shortened(name, NAME_WIDTH)}`;
  };

  return new Map(
    contexts.map((context) => {
      const isRoot = context.id === root;
      ruler.font = `${isRoot ? "bold" : "normal"} ${FONT_SIZE}px ${fontFamily}`;
      const text = textOf(context);
      return [context.id, { text, width: ruler.measureText(text).width + (isRoot ? 32 : 20) }];
    }),
  );
}
