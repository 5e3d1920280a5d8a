import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { checkVersion } from "../../src/db/location.js";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/server.js";
import { work } from "../../src/server/services.js";
import { Teardown } from "../../src/server/teardown.js";
import { Client, succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { createDatabase } from "../support/server.js";

async function run(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

async function start(url, { worker = true } = {}) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const server = await startServer(readConfig({ ...process.env, PORT: "0", DATABASE_URL: url }), teardown);
  if (worker) await work(server.services, server.config, teardown);
  return Object.assign(new Client(server.url), { services: server.services, config: server.config, teardown });
}

const keysOf = async (api) => (await api.query("{ graphs { nodes { key } } }")).nodes.map(({ key }) => key);
const schemasWithGraphs = async (url) =>
  (await run(url, "SELECT schemaname FROM pg_tables WHERE tablename = 'graphs' ORDER BY 1")).map(
    (row) => row.schemaname,
  );

/** Touches the job queue, raw SQL, Prisma's own queries, a collation and the operators of pg_trgm. */
async function expectWorking(api) {
  const graph = await api.createGraph(GROCERIES);
  expect((await api.graph(graph, 'search(text: "chedar") { nodes { key } }')).search.nodes[0].key).toBe("cheddar");
  const { change } = await api.commit("createConcept", { graph, label: "toys" }, "change { id }");
  await api.commit("undoChange", { changeId: change.id });
  expect((await api.graph(graph)).conceptCount).toBe(44);
  return graph;
}

it("gives true times when neither Postgres nor Node is on UTC", async () => {
  vi.stubEnv("TZ", "America/Los_Angeles");
  onTestFinished(() => vi.unstubAllEnvs());
  const url = await createDatabase();
  const name = new URL(url).pathname.slice(1);
  await run(
    url,
    `ALTER DATABASE ${name} SET timezone = 'Asia/Kolkata'; ALTER DATABASE ${name} SET datestyle = 'SQL, DMY'`,
  );
  const api = await start(url);
  const graph = await api.createGraph(GROCERIES);
  const { change } = await api.commit("createConcept", { graph, label: "toys" }, "change { createdAt }");
  const read = await api.graph(graph, "changes { nodes { createdAt } } jobs { nodes { createdAt endedAt } }");
  const times = [change, ...read.changes.nodes, ...read.jobs.nodes].flatMap(Object.values);
  expect(times).toHaveLength(5);
  for (const time of times) expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(20 * 60_000);
});

it("keeps deployments apart by ?schema=, with their jobs", async () => {
  const url = await createDatabase();
  const [plain, shop] = [await start(url), await start(`${url}?schema=Shop-2`)];
  const [first, second] = [await expectWorking(plain), await expectWorking(shop)];
  expect([await keysOf(plain), await keysOf(shop)]).toEqual([[first], [second]]);
  expect(await schemasWithGraphs(url)).toEqual(["Shop-2", "public"]);
});

it("follows a search path in ?options=, keeps its own settings, and finds pg_trgm elsewhere", async () => {
  const url = await createDatabase();
  await run(url, "CREATE SCHEMA ours; CREATE SCHEMA extensions; CREATE EXTENSION pg_trgm SCHEMA extensions");
  const api = await start(`${url}?options=${encodeURIComponent("-c search_path=ours -c work_mem=7MB")}`);
  await expectWorking(api);
  expect(await schemasWithGraphs(url)).toEqual(["ours"]);
  const settings = await api.services.db
    .$queryRaw`SELECT current_setting('jit') AS jit, current_setting('work_mem') AS memory`;
  expect(settings).toEqual([{ jit: "off", memory: "7MB" }]);
});

it("still finds the tables that the first release put in public despite ?schema=", async () => {
  const url = await createDatabase();
  const before = await start(url);
  const graph = await before.createGraph(GROCERIES);
  await before.teardown.run();
  await run(url, "DELETE FROM settings WHERE name = 'schema-was-chosen'");
  for (const _ of ["first start", "second start"])
    expect(await keysOf(await start(`${url}?schema=shop`))).toEqual([graph]);
});

it("refuses a Postgres that is too old", () => {
  expect(() => checkVersion(130_021)).toThrow("needs Postgres 14 or later, and this is 13");
  checkVersion(140_000);
});

it("keeps a job however long it waits, and takes up one that the queue has dropped", async () => {
  const url = await createDatabase();
  const api = await start(url, { worker: false });
  const { body } = await api.upload(await api.createGraph(), GROCERIES);
  expect(await run(url, "SELECT keep_until > now() + '1 year' AS kept FROM pgboss.job")).toEqual([{ kept: true }]);
  await run(url, "DELETE FROM pgboss.job");
  await work(api.services, api.config, api.teardown);
  succeeded(await api.ended(body.jobId));
});
