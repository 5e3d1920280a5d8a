import type { Job } from "../db/database.js";
import type { Download } from "../ml/hub/hub.js";
import type { TrainingOutput } from "../models/training.js";

const BAR_WIDTH = 24;
const lastPrinted = new Map<string, string>();

/** A bar that redraws itself in a terminal. In a log it is a line for each tenth, and for each new detail. */
export function showProgress(title: string, fraction: number, detail = ""): void {
  const filled = Math.round(fraction * BAR_WIDTH);
  const line = `${title} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${Math.floor(fraction * 100)}% ${detail}`;
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[K${line.slice(0, process.stderr.columns - 1)}${fraction === 1 ? "\n" : ""}`);
    return;
  }
  const step = `${Math.floor(fraction * 10)}${detail}`;
  if (lastPrinted.get(title) !== step) console.error(line);
  lastPrinted.set(title, step);
}

export function showDownload({ model, fraction }: Download): void {
  showProgress(`Downloading ${model}`, fraction);
}

export function showJob(title: string, { status, progress, stage, output }: Job): void {
  if (status === "SUCCEEDED") showProgress(title, 1);
  if (status !== "RUNNING") return;
  const last = stage === "training" ? (output as TrainingOutput).epochs?.at(-1) : undefined;
  showProgress(
    title,
    Math.min(progress, 0.99),
    last ? `epoch ${last.epoch}, loss ${last.loss.toFixed(2)}` : (stage ?? ""),
  );
}
