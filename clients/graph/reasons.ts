import { type Context, fileName, type Link, placeOf } from "../wire";

/** A constant or a heading does not read or name anything; its file does. */
const ACTING_KINDS = ["function", "method", "type", "described"];

/** Why two contexts are linked. A reason continues its source's name, unless a descriptor gave it as a sentence. */
export function sentenceOf({ type, reason }: Link, source: Context, target: Context): string {
  const text = /^[a-z]/.test(reason)
    ? `${subjectOf(source)} ${reason}`
    : `${subjectOf(source)} ${type.replace("_", " ")} ${target.name}: ${reason}`;
  return /[.!?。！？]$/.test(text) ? text : `${text}.`;
}

function subjectOf(context: Context): string {
  if (context.path === null) return `Commit ${placeOf(context)}`;
  return ACTING_KINDS.includes(context.kind) ? context.name : fileName(context.path);
}
