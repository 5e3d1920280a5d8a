import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../tests/support/process.js";

const DATA = process.env.BENCH_DATA ?? "../shared/data";

export class Skipped extends Error {}

export function dataPath(...names) {
  const path = join(DATA, ...names);
  if (!existsSync(path)) throw new Skipped(`${path} is missing. Set BENCH_DATA to the folder of data sets.`);
  return path;
}

export const readLines = (...names) =>
  readFileSync(dataPath(...names), "utf8")
    .split("\n")
    .filter(Boolean);

export function report(name, value, { atLeast = -Infinity, atMost = Infinity, unit = "×" } = {}) {
  const target = Number.isFinite(atLeast) ? `at least ${atLeast}` : Number.isFinite(atMost) ? `at most ${atMost}` : "";
  const met = value >= atLeast && value <= atMost;
  if (!met) process.exitCode = 1;
  console.log(`  ${name}: ${Number(value.toPrecision(3))} ${unit}${target && ` (${target}${met ? "" : ": MISSED"})`}`);
}

export async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export function printFigures(title, figures) {
  const shown = Object.entries(figures).map(([name, value]) => `${name} ${Number(value.toFixed(3))}`);
  console.log(`  ${title}: ${shown.join(", ")}`);
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function medianSeconds(count, work) {
  const times = [];
  for (let index = 0; index < count; index++) times.push(await seconds(() => work(index)));
  return median(times);
}

/** Runs `work` against a server of its own, on empty storage. */
export async function withServer(work, settings = {}) {
  const home = mkdtempSync(join(tmpdir(), "taxograft-bench-"));
  const server = await serve({ TAXOGRAFT_HOME: home, NODE_ENV: "production", ...settings });
  try {
    return await work(
      Object.assign(server, { home, sibling: (environment) => serve({ TAXOGRAFT_HOME: home, ...environment }) }),
    );
  } finally {
    await server.stop();
    rmSync(home, { recursive: true });
  }
}

/** Resident memory of the server and its model processes. Postgres is not among them. */
export function gigabytes({ child }) {
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const own = processes
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter((row) => row.slice(0, 2).includes(child.pid));
  return own.reduce((total, [, , kilobytes]) => total + kilobytes, 0) / 2 ** 20;
}

export async function peakGigabytes(server, work) {
  let peak = gigabytes(server);
  const timer = setInterval(() => (peak = Math.max(peak, gigabytes(server))), 500);
  await work().finally(() => clearInterval(timer));
  return peak;
}
