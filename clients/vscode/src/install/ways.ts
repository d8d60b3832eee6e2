/** The tools that can make a virtual environment and install a wheel into it. */

import { executables } from "../executables";
import { programIn } from "./ownServer";

export type Command = [program: string, ...parameters: string[]];
/** Gives the command's output, or fails with its cause. */
export type Run = (command: Command) => Promise<string>;
export interface Way {
  name: string;
  create(environment: string): Command;
  install(environment: string, wheel: string): Command;
}

/** The names with a version come first, since a system's own `python3` is often too old. */
const PYTHONS = ["python3.13", "python3.12", "python3.11", "python3.14", "python3", "python", "py"];
const PROBE =
  "import sys, importlib.util as u; " +
  "print('old' if sys.version_info < (3, 11) else 'fit' if u.find_spec('ensurepip') else 'no venv')";

/** uv first, since it is ten times as fast. Python follows, since only pip knows a mirror that was set up for pip. */
export async function* ways(run: Run, noteUnfit: (reason: string) => void): AsyncGenerator<Way> {
  const [uv] = executables("uv");
  if (uv) {
    yield {
      name: "uv",
      create: (environment) => [uv, "venv", "--no-project", "--python", ">=3.11", environment],
      install: (environment, wheel) => [uv, "pip", "install", "--python", programIn(environment, "python"), wheel],
    };
  }
  for (const python of executables(...PYTHONS)) {
    const verdict = (await run([python, "-I", "-c", PROBE]).catch(() => "")).trim();
    if (verdict === "old") noteUnfit(`${python} is too old.`);
    if (verdict === "no venv") noteUnfit(`${python} cannot make environments; install the package python3-venv.`);
    if (verdict === "fit") {
      const pip = ["-I", "-m", "pip", "install", "--no-input", "--no-compile", "--disable-pip-version-check"];
      yield {
        name: "pip",
        create: (environment) => [python, "-I", "-m", "venv", environment],
        install: (environment, wheel) => [programIn(environment, "python"), ...pip, wheel],
      };
      return;
    }
  }
}
