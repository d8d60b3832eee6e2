import { type CancellationToken, CancellationTokenSource } from "vscode";

/** Runs a task once events have paused. A new event cancels the run before it, whose answer would be stale. */
export class LatestRun {
  private timer?: NodeJS.Timeout;
  private source?: CancellationTokenSource;

  constructor(
    private readonly delayMs: number,
    private readonly task: (token: CancellationToken) => Promise<void>,
    private readonly fail: (error: Error) => void,
  ) {}

  readonly schedule = (): void => {
    this.dispose();
    const { token } = (this.source = new CancellationTokenSource());
    const run = () => void this.task(token).catch((error: Error) => token.isCancellationRequested || this.fail(error));
    this.timer = setTimeout(run, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.source?.cancel();
  }
}
