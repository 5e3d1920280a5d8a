import { log } from "../common/log.js";
import type { ModelRuntime } from "../models/runtime.js";
import type { Config } from "../server/config.js";
import { listen } from "../server/listener.js";
import { startServer } from "../server/server.js";
import { openServices, work } from "../server/services.js";
import { Teardown } from "../server/teardown.js";
import { announce } from "./connect.js";
import { showDownload } from "./progress.js";
import { followSample, requestSample } from "./sample.js";
import { waysIn } from "./sign-in.js";
import { tuneForJobs, tuneForRequests } from "./v8-flags.js";

const SUPPORTED_NODE = "22.12";

export function serve(config: Config, { worker }: { worker: boolean }): Promise<void> {
  tuneForRequests();
  if (worker) tuneForJobs();
  return untilSignal(config, async (teardown, stopping) => {
    const server = await startServer(config, teardown, showDownload);
    const { url, services } = server;
    const links = await waysIn(server);
    if (worker) await work(services, config, teardown);
    await announce(server);
    const sample = config.sample ? await requestSample(services) : undefined;
    log.info({ url }, "serving");
    console.log(`Taxograft is ready.
${links}
  API       ${url}/graphql
  Data      ${config.databaseUrl ? "the database at DATABASE_URL" : config.home}`);
    void logBackends(services.models, stopping);
    if (sample) await followSample(services, sample, stopping);
  });
}

/** With a port, a worker answers the health routes and the metrics. */
export function runWorker(config: Config, { port }: { port?: number }): Promise<void> {
  tuneForJobs();
  return untilSignal(config, async (teardown, stopping) => {
    const listener = port === undefined ? undefined : await listen({ ...config, port }, teardown, showDownload);
    const services = listener?.services ?? (await openServices(config, teardown, showDownload));
    await work(services, config, teardown);
    log.info({ url: listener?.url }, "taking jobs");
    console.log(`The worker is ready.${listener ? `\n  Metrics   ${listener.url}/metrics` : ""}`);
    void logBackends(services.models, stopping);
  });
}

/** Only trying a backend tells whether it works. That takes a process of its own, which the start does not wait for. */
async function logBackends(models: ModelRuntime, stopping: AbortSignal): Promise<void> {
  if (!log.isLevelEnabled("info")) return;
  try {
    log.info(await models.inBackground(stopping, (host) => host.run("describeBackends", {}, {})), "model backends");
  } catch (error) {
    if (!stopping.aborted) log.error({ err: error }, "models cannot run");
  }
}

/** Runs until a signal comes, and then stops all that it started. */
async function untilSignal(
  config: Config,
  start: (teardown: Teardown, stopping: AbortSignal) => Promise<void>,
): Promise<void> {
  // A terminal shows progress bars instead.
  log.level = config.logLevel ?? (process.stderr.isTTY ? "warn" : "info");
  if (process.versions.node.localeCompare(SUPPORTED_NODE, "en", { numeric: true }) < 0)
    console.error(`Node ${SUPPORTED_NODE} or later is supported. Carrying on with ${process.versions.node}.`);

  const stopping = new AbortController();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
  // Kept for repeats too: npm passes on a Ctrl-C that the terminal has already sent.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());
  const teardown = new Teardown();
  try {
    await start(teardown, stopping.signal);
    await stopped;
    log.info("stopping");
  } finally {
    await teardown.run();
  }
}
