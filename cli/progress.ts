import type { SingleBar } from 'cli-progress';
import type { Progress } from '../src/index.js';

/** Work that ends sooner shows no bar, and does not pay for loading one. */
const PATIENCE_MILLISECONDS = 300;

/** A bar with the time left, on a terminal only. */
export class ProgressBar {
  private library?: typeof import('cli-progress');
  private loading?: Promise<unknown>;
  private shown?: { bar: SingleBar; stage: string; total: number };

  show({ stage, done, total }: Progress): void {
    if (performance.now() < PATIENCE_MILLISECONDS || !process.stderr.isTTY) return;
    this.loading ??= import('cli-progress').then((module) => (this.library = module.default));
    if (!this.library) return;
    if (this.shown?.stage !== stage || this.shown.total !== total) {
      this.clear();
      const format = `${stage} {bar} {percentage}%  {value}/{total}  {eta_formatted} left`;
      const options = { format, stream: process.stderr, barsize: 24, etaBuffer: 100 };
      const bar = new this.library.SingleBar(
        { ...options, clearOnComplete: true, gracefulExit: false },
        this.library.Presets.shades_classic,
      );
      bar.start(total, done);
      this.shown = { bar, stage, total };
    }
    this.shown.bar.update(done);
  }

  clear(): void {
    this.shown?.bar.stop();
    this.shown = undefined;
  }
}
