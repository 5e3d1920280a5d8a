import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Config, readConfig } from "../server/config.js";
import { Teardown } from "../server/teardown.js";
import { Client } from "./client.js";
import { showDownload } from "./progress.js";

function addressFile({ home }: Config): string {
  return join(home, "server.json");
}

/** Lets commands with the same home find this server. With a database of its own, a command shares that instead. */
export async function announce(config: Config, url: string, teardown: Teardown): Promise<void> {
  if (config.databaseUrl) return;
  await writeFile(addressFile(config), JSON.stringify({ url, pid: process.pid }));
  teardown.add(() => rm(addressFile(config), { force: true }));
}

async function runningServer(config: Config): Promise<string | undefined> {
  if (config.databaseUrl) return undefined;
  try {
    const { url, pid } = JSON.parse(await readFile(addressFile(config), "utf8")) as { url: string; pid: number };
    process.kill(pid, 0); // throws if it was killed, in which case the port may be another's
    return (await fetch(`${url}/health/ready`)).ok ? url : undefined;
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
    const url = givenUrl?.replace(/\/$/, "") ?? (await runningServer(config)) ?? (await startOwn(config, teardown));
    await command(new Client(url, interrupted.signal));
  } finally {
    await teardown.run();
  }
}

async function startOwn(config: Config, teardown: Teardown): Promise<string> {
  const [{ startServer }, { work }] = [await import("../server/server.js"), await import("../server/services.js")];
  const { url, services } = await startServer({ ...config, port: 0 }, teardown, showDownload);
  await work(services, teardown);
  return url;
}
