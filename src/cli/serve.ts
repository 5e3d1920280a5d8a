import type { Config } from "../server/config.js";
import { startServer } from "../server/server.js";
import { work } from "../server/services.js";
import { Teardown } from "../server/teardown.js";
import { announce } from "./connect.js";
import { showDownload } from "./progress.js";
import { followSample, requestSample } from "./sample.js";

/** Serves until a signal comes, and then stops all that it started. */
export async function serve(config: Config): Promise<void> {
  const stopping = new AbortController();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
  // Kept for repeats too: npm passes on a Ctrl-C that the terminal has already sent.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());

  const teardown = new Teardown();
  try {
    const { url, services } = await startServer(config, teardown, showDownload);
    await work(services, teardown);
    await announce(config, url, teardown);
    const sample = config.sample ? await requestSample(services) : undefined;
    console.log(`Taxograft is ready.
  Console   ${url}
  GraphiQL  ${url}/graphiql
  API       ${url}/graphql
  Data      ${config.databaseUrl ? "the database at DATABASE_URL" : config.home}`);
    if (sample) await followSample(services, sample, stopping.signal);
    await stopped;
  } finally {
    await teardown.run();
  }
}
