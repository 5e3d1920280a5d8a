import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Config, readConfig } from "../server/config.js";
import type { RunningServer } from "../server/listener.js";
import { Teardown } from "../server/teardown.js";
import { type Address, Client } from "./client.js";
import { showDownload } from "./progress.js";
import { tuneForJobs } from "./v8-flags.js";

function addressFile({ home }: Config): string {
  return join(home, "server.json");
}

/** Lets commands with the same home find this server. With a database of its own, a command shares that instead. */
export async function announce({ config, url, gate, teardown }: RunningServer): Promise<void> {
  if (config.databaseUrl) return;
  // As private as the database's password, which lies in the same home.
  await writeFile(addressFile(config), JSON.stringify({ url, key: gate.commandSecret, pid: process.pid }), {
    mode: 0o600,
  });
  teardown.add(() => rm(addressFile(config), { force: true }));
}

export async function runningServer(config: Config): Promise<Address | undefined> {
  if (config.databaseUrl) return undefined;
  try {
    const { pid, ...address } = JSON.parse(await readFile(addressFile(config), "utf8")) as Address & { pid: number };
    process.kill(pid, 0); // throws if it was killed, in which case the port may be another's
    return (await fetch(`${address.url}/health/ready`)).ok ? address : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a command against the server given, else the one that is running, else one that lasts as long as the command. */
export async function withClient(
  givenUrl: string | undefined,
  command: (client: Client) => Promise<void>,
): Promise<void> {
  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupted.abort());
  const config = readConfig(process.env);
  const teardown = new Teardown();
  try {
    const running = await runningServer(config);
    const address = givenUrl ? addressAt(givenUrl, running) : (running ?? (await startOwn(config, teardown)));
    await command(new Client({ ...address, key: config.key ?? address.key }, interrupted.signal));
  } finally {
    await teardown.run();
  }
}

/** The key of the server that runs here is never sent to another. */
function addressAt(givenUrl: string, running: Address | undefined): Address {
  const url = givenUrl.replace(/\/$/, "");
  return running?.url === url.replace("//localhost:", "//127.0.0.1:") ? running : { url };
}

async function startOwn(config: Config, teardown: Teardown): Promise<Address> {
  const { startServer } = await import("../server/server.js");
  const { work } = await import("../server/services.js");
  const { url, services, gate } = await startServer({ ...config, host: "127.0.0.1", port: 0 }, teardown, showDownload);
  tuneForJobs();
  // Only a command that waits for a job takes any: it would interrupt those of a deployment when it ends.
  let working: Promise<void> | undefined;
  return { url, key: gate.commandSecret, startWorker: () => (working ??= work(services, config, teardown)) };
}
