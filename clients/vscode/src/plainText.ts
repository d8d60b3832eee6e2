/** VS Code reads markup in some of its "plain" strings. These keep workspace text as text. */

/** Pick lists draw `$(name)` as an icon, and makefiles and shell scripts are full of that. */
export function plainLabel(text: string): string {
  return oneLine(text).replace(/\$\([a-z0-9-]+(~[a-z]+)?\)/gi, "\\$&");
}

/** Notifications turn `[text](command:...)` into a link that runs the command. */
export function plainMessage(text: string): string {
  return text.replaceAll("](", "] (");
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
