import type { Job } from "../db/database.js";
import type { Download } from "../ml/hub/hub.js";
import type { TrainingOutput } from "../models/training.js";
import { printable } from "./output.js";

const BAR_WIDTH = 24;
/** A bar stays short of its end until the work has succeeded. */
export const ALMOST_DONE = 0.99;
/** Back to the start of the line, and erase it. */
const CLEAR_LINE = "\r\x1b[K";
/** By title. */
const lastPrinted = new Map<string, string>();

/** A bar that redraws itself in a terminal. In a log it is a line for each tenth, and for each new detail. */
export function showProgress(title: string, fraction: number, detail = ""): void {
  const filled = Math.round(fraction * BAR_WIDTH);
  const line = `${title} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${Math.floor(fraction * 100)}% ${detail}`;
  if (process.stderr.isTTY) {
    process.stderr.write(`${CLEAR_LINE}${line.slice(0, process.stderr.columns - 1)}${fraction === 1 ? "\n" : ""}`);
    return;
  }
  const step = `${Math.floor(fraction * 10)}${detail}`;
  if (lastPrinted.get(title) !== step) console.error(line);
  lastPrinted.set(title, step);
}

/** A line that stays, above the bar. */
export function showNote(text: string): void {
  console.error(`${process.stderr.isTTY ? CLEAR_LINE : ""}${printable(text)}`);
}

export function showDownload({ model, fraction }: Download): void {
  showProgress(`Downloading ${model}`, fraction);
}

export function showJob(title: string, { status, progress, stage, output }: Job): void {
  if (status === "SUCCEEDED") showProgress(title, 1);
  if (status !== "RUNNING") return;
  const lastEpoch = stage === "training" ? (output as TrainingOutput).epochs?.at(-1) : undefined;
  const detail = lastEpoch ? `epoch ${lastEpoch.epoch}, loss ${lastEpoch.loss.toFixed(2)}` : (stage ?? "");
  showProgress(title, Math.min(progress, ALMOST_DONE), detail);
}
