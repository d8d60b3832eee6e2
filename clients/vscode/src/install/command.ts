/** The command that installs the server which the extension carries. Nothing else installs it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { commands, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { searchPath } from "../executables";
import { oneLine, plainMessage } from "../plainText";
import { type OwnServer, programIn } from "./ownServer";
import { type Command, type Run, ways } from "./ways";

const LONGEST_CAUSE = 200;
const DOWNLOAD_REMEDY =
  "It must reach a Python package index. Check the connection; " +
  "for a proxy or a mirror, start VS Code with HTTPS_PROXY, PIP_INDEX_URL or UV_DEFAULT_INDEX set.";

/** A second call joins the install that is under way. */
export function installCommand(own: OwnServer, log: LogOutputChannel): () => Promise<void> {
  let underWay: Promise<void> | undefined;
  return () => (underWay ??= installWithProgress(own, log).finally(() => (underWay = undefined)));
}

async function installWithProgress(own: OwnServer, log: LogOutputChannel): Promise<void> {
  const options = { location: ProgressLocation.Notification, title: "Installing ctx-lsp", cancellable: true };
  const cancelling = new AbortController();
  try {
    await window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => cancelling.abort());
      const run: Run = (command) => runLogged(command, log, cancelling.signal);
      return install(own, run, (message) => progress.report({ message }));
    });
  } catch (error) {
    if (!cancelling.signal.aborted) void explainFailure(error as Error, log);
    return;
  }
  void commands.executeCommand("ctxLsp.restart");
}

async function install(own: OwnServer, run: Run, report: (step: string) => void): Promise<void> {
  const { wheel } = own;
  if (!wheel) throw new Error('This build of the extension carries no server. Build it with "make dist".');
  const unfit: string[] = [];
  let failure: Error | undefined;
  report("looking for uv or Python");
  for await (const way of ways(run, (reason) => unfit.push(reason))) {
    const step = async (title: string, command: Command, remedy: string) => {
      report(title);
      await run(command).catch(({ message }: Error) => {
        throw new Error(`${remedy} ${way.name} failed with: ${message}`);
      });
    };
    try {
      return await own.add(async (environment) => {
        const needs = `It needs Python 3.11 or later, and room in ${own.storage}.`;
        await step("making an environment", way.create(environment), needs);
        await step(`downloading packages with ${way.name}`, way.install(environment, wheel), DOWNLOAD_REMEDY);
        await step("trying it", [programIn(environment, "ctx-lsp"), "--version"], needs);
      });
    } catch (error) {
      failure = error as Error;
    }
  }
  throw failure ?? new Error(`It needs uv, or Python 3.11 or later: install either one. ${unfit[0] ?? ""}`);
}

/** It runs away from the workspace, whose files must not configure the tools. */
async function runLogged(command: Command, log: LogOutputChannel, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  log.info(`Running ${command.join(" ")}`);
  const [program, ...parameters] = command;
  const env = { ...process.env, PATH: searchPath(), VIRTUAL_ENV: undefined, PYTHONPATH: undefined, NO_COLOR: "1" };
  const child = spawn(program, parameters, { cwd: __dirname, env, signal, stdio: "pipe", windowsHide: true });
  child.stdin.end();
  const [output, errors] = [child.stdout, child.stderr].map((input) => {
    const lines: string[] = [];
    createInterface({ input }).on("line", (line) => {
      lines.push(line);
      log.info(line);
    });
    return lines;
  }) as [string[], string[]];
  const [status] = (await once(child, "close")) as [number | null];
  if (status === 0) return output.join("\n");
  const cause = errors.find((line) => /^error/i.test(line)) ?? errors.findLast(oneLine) ?? `status ${status}`;
  throw new Error(oneLine(cause).slice(0, LONGEST_CAUSE));
}

async function explainFailure({ message }: Error, log: LogOutputChannel): Promise<void> {
  const text = plainMessage(`ctx-lsp was not installed. ${message}`);
  log.error(text);
  const choice = await window.showErrorMessage(text, "Try Again", "Show Log");
  if (choice === "Try Again") await commands.executeCommand("ctxLsp.install");
  if (choice === "Show Log") log.show();
}
