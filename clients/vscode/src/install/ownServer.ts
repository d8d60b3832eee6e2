/**
 * The server in the extension's own storage. Each install gets a new folder, which counts once it is marked as
 * finished, so neither a failure nor a second window can damage one that works.
 */

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type { ExtensionContext } from "vscode";
import { SCRIPTS } from "../executables";

const FINISHED = "finished";
const SUFFIX = process.platform === "win32" ? ".exe" : "";
/** Another window may still be filling or running a younger one. */
const KEPT_MILLISECONDS = 24 * 3600 * 1000;

export function programIn(environment: string, name: string): string {
  return path.join(environment, SCRIPTS, name + SUFFIX);
}

export class OwnServer {
  /** Undefined in an extension that `make dist` did not build. */
  readonly wheel?: string;
  readonly storage: string;

  constructor({ extensionPath, globalStorageUri }: ExtensionContext) {
    const name = readdirSync(path.join(extensionPath, "dist")).find((each) => each.endsWith(".whl"));
    this.wheel = name && path.join(extensionPath, "dist", name);
    this.storage = path.join(globalStorageUri.fsPath, "server");
  }

  /** The newest install of this extension's wheel, unless the Python that it was made from has gone. */
  program(): string | undefined {
    const environment = this.environments().find(
      (each) =>
        existsSync(programIn(each, "python")) &&
        existsSync(path.join(each, FINISHED)) &&
        readFileSync(path.join(each, FINISHED), "utf8") === this.wheelHash(),
    );
    return environment && programIn(environment, "ctx-lsp");
  }

  /** `fill` makes a virtual environment with the server in it. */
  async add(fill: (environment: string) => Promise<void>): Promise<void> {
    const now = Date.now();
    const environment = path.join(this.storage, String(now));
    await mkdir(this.storage, { recursive: true });
    await mkdir(environment);
    try {
      await fill(environment);
      await writeFile(path.join(environment, FINISHED), this.wheelHash());
    } catch (error) {
      await remove(environment);
      throw error;
    }
    const isOld = (each: string) => now - Number(path.basename(each)) > KEPT_MILLISECONDS;
    await Promise.all(this.environments().filter(isOld).map(remove));
  }

  /** The newest first. */
  private environments(): string[] {
    const names = existsSync(this.storage) ? readdirSync(this.storage).sort().reverse() : [];
    return names.map((name) => path.join(this.storage, name));
  }

  private wheelHash(): string {
    return createHash("sha256")
      .update(this.wheel ? readFileSync(this.wheel) : "")
      .digest("hex");
  }
}

/** Windows deletes no program that runs. A later install tries again. */
function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
