// Whether the taxonomies in memory stay under their setting.
import assert from "node:assert/strict";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { sql } from "../dist/db/database.js";
import { startEmbeddedPostgres } from "../dist/db/embedded-postgres.js";
import { migrate } from "../dist/db/migrate.js";
import { ReadPool } from "../dist/db/read-pool.js";
import { Timeline } from "../dist/db/timeline.js";
import { Snapshots } from "../dist/graph/reading/snapshots.js";
import { gigabytes, peakGigabytes, printFigures, report, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const MEGABYTE = 2 ** 20;
const READ = 'roots { nodes { children { nodes { label } } } } search(text: "table") { nodes { label } }';

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function liveBytes() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

/** Loads every graph in this process, where garbage can be collected at will, and sorts each family as reads would. */
async function reportHeld(title, home, megabytes) {
  const postgres = await startEmbeddedPostgres(home);
  const timeline = new Timeline();
  const readPool = ReadPool.open(await migrate(postgres.url), timeline);
  const before = liveBytes();
  const snapshots = new Snapshots(readPool, timeline, megabytes * MEGABYTE);
  const graphs = await readPool.rows(sql`SELECT * FROM graphs`);
  let loaded = 0;
  for (const graph of graphs) {
    const snapshot = await snapshots.of(graph, { waitsForLoad: true });
    if (!snapshot) continue;
    loaded++;
    const sortBelow = (id) => snapshot.children(id, false, []).rows.forEach((child) => sortBelow(child.id));
    sortBelow(0);
  }
  const held = (liveBytes() - before) / MEGABYTE;
  printFigures(title, { graphs: graphs.length, loaded, "MB held": held, "MB estimated": snapshots.bytes / MEGABYTE });
  report(`  held, over a setting of ${megabytes} MB`, held / megabytes, { atMost: 1 });
  await readPool.close();
  await postgres.release();
}

/** A server that has done nothing but read. */
async function reportGrowth(title, server, graphs) {
  const reading = await server.sibling({ TAXOGRAFT_MAX_MEMORY_MB: "512" });
  const before = gigabytes(reading);
  const peak = await peakGigabytes(reading, async () => {
    for (const graph of graphs) assert((await reading.api.graph(graph, READ)).roots.nodes.length > 0);
  });
  report(`${title}: a server's growth, over its setting`, (Math.max(peak, gigabytes(reading)) - before) / 0.5, {
    atMost: 1,
  });
  await reading.stop();
}

export async function memory() {
  await withServer(async (server) => {
    const csv = toCsv(syntheticTaxonomy(100));
    const graphs = [];
    while (graphs.length < 1000)
      graphs.push(...(await Promise.all([1, 2, 3, 4].map(() => server.api.createGraph(csv)))));
    await reportHeld("a thousand graphs of 100 concepts", server.home, 64);
    await reportGrowth("a thousand graphs", server, graphs);
  });
  await withServer(async (server) => {
    const graph = await server.api.createGraph(toCsv(syntheticTaxonomy(1_000_000)));
    await reportGrowth("a million concepts", server, Array(20).fill(graph));
    await reportHeld("a million concepts", server.home, 2048);
  });
}
