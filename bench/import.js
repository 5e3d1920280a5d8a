import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import copy from "pg-copy-streams";
import { startEmbeddedPostgres } from "../dist/db/embedded-postgres.js";
import { median, peakGigabytes, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

export async function importing() {
  const [small, large] = [100_000, 1_000_000].map((size) => Buffer.from(toCsv(syntheticTaxonomy(size))));
  const smallSeconds = await withServer(async ({ api, home }) => {
    const elapsed = await seconds(() => api.createGraph(small));
    report("importing 100,000 concepts", elapsed, { unit: "s" });
    report(
      "that over a COPY of the same rows into tables with the same indexes",
      elapsed / (await copySeconds(home, "INCLUDING ALL")),
      { atMost: 10 },
    );
    report("and over a COPY into tables with no index", elapsed / (await copySeconds(home, "")));
    return elapsed;
  });
  await withServer(async (server) => {
    const { api } = server;
    const other = await api.createGraph("id,label\n1,one");
    let elapsed;
    const reads = [];
    const peak = await peakGigabytes(server, async () => {
      const imported = seconds(() => api.createGraph(large)).then(
        (time) => (elapsed = time),
        (error) => (elapsed = Promise.reject(error)),
      );
      for (; !elapsed; await sleep(200)) reads.push(await seconds(() => api.graph(other, "roots { nodes { label } }")));
      await imported;
    });
    report("importing a million over 100,000", elapsed / smallSeconds, { atMost: 12 });
    report("peak memory", peak, { atMost: 2, unit: "GB" });
    report("median read meanwhile", 1000 * median(reads), { unit: "ms" });
    report("slowest read meanwhile", Math.max(...reads), { unit: "s" });
  });
}

export async function catalogue() {
  const taxonomy = toCsv(syntheticTaxonomy(100_000));
  await withServer(async ({ api }) => {
    let graph;
    const taxonomySeconds = await seconds(async () => (graph = await api.createGraph(taxonomy)));
    const { nodes } = (await api.graph(graph, "concepts(first: 1000) { nodes { key } }")).concepts;
    for (const [edition, name] of ["importing 100,000 entities", "changing them all by key"].entries()) {
      const rows = Array.from({ length: 100_000 }, (_, row) => ({
        key: `sku-${row}`,
        name: `Product ${row}`,
        description: `Edition ${edition}`,
        concepts: [nodes[(row + edition) % nodes.length].key],
      }));
      const elapsed = await seconds(() => api.importLines(graph, "entities", rows));
      report(`${name}, over importing as many concepts`, elapsed / taxonomySeconds, { atMost: 2 });
    }
  });
}

async function copySeconds(home, including) {
  const postgres = await startEmbeddedPostgres(home);
  const client = new pg.Client(postgres.url);
  await client.connect();
  let total = 0;
  for (const table of ["concepts", "edges"]) {
    const rows = await client.query(copy.to(`COPY ${table} TO STDOUT`)).toArray();
    await client.query(`CREATE TABLE copied (LIKE ${table} ${including})`);
    total += await seconds(() =>
      pipeline(Readable.from([Buffer.concat(rows)]), client.query(copy.from("COPY copied FROM STDIN"))),
    );
    await client.query("DROP TABLE copied");
  }
  await client.end();
  await postgres.release();
  return total;
}
