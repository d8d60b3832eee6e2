import { ThemeColor, ThemeIcon } from "vscode";
import type { ContextType } from "../../wire";

export const CONFLICT_COLOUR = new ThemeColor("list.errorForeground");
export const CONFLICT_ICON = new ThemeIcon("warning", CONFLICT_COLOUR);

export const TYPE_ICONS: Record<ContextType, ThemeIcon> = {
  source_code: new ThemeIcon("code"),
  config_schema: new ThemeIcon("gear"),
  documentation: new ThemeIcon("book"),
  test_case: new ThemeIcon("beaker"),
  build_log: new ThemeIcon("error"),
  commit: new ThemeIcon("git-commit"),
};
