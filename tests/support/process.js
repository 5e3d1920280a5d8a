import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client } from "./client.js";

const MAIN = new URL("../../dist/cli/main.js", import.meta.url).pathname;

/** Runs the built command, as a user would. */
export function taxograft(args, environment, { main = MAIN, ...options } = {}) {
  const { DATABASE_URL: _, ...inherited } = process.env;
  const env = { ...inherited, PORT: "0", TAXOGRAFT_SAMPLE: "false", TAXOGRAFT_OPEN: "true", ...environment };
  const child = spawn(process.execPath, [main, ...args], { env, ...options });
  const run = { child, stdout: "", output: "", exited: once(child, "close").then(([code]) => code) };
  child.stdout.on("data", (text) => (run.stdout += text));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (run.output += text));
  return run;
}

export async function serve(environment, { args = ["serve"], ...options } = {}) {
  const run = taxograft(args, environment, options);
  const url = await new Promise((resolve, reject) => {
    run.child.stdout.on("data", () => resolve(/http:\/\/[\d.:]+/.exec(run.stdout)?.[0]));
    run.exited.then(() => reject(new Error(run.output)));
  });
  run.api = new Client(url);
  run.stop = (signal = "SIGTERM") => {
    run.child.kill(signal);
    return run.exited;
  };
  return run;
}
