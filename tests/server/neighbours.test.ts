// One graph's work must leave the others alone. These tests hold work open, and check what else ends meanwhile.
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { withGraphLock } from "../../src/graph/lock.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const api = useServer();

/** Each holds a graph's lock, as a long import does, and returns the function that lets it go. */
const HOLDERS = {
  async "this server"(graphId) {
    let release;
    await new Promise((locked) =>
      withGraphLock(api.services.db, graphId, () => new Promise((resolve) => locked((release = resolve)))),
    );
    return release;
  },
  async "another server"(graphId) {
    const client = new pg.Client(api.databaseUrl);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(`BEGIN; SELECT FROM graphs WHERE id = ${graphId} FOR NO KEY UPDATE`);
    return () => client.query("COMMIT");
  },
};

it.each(Object.keys(HOLDERS))("serves other graphs while writers wait for a lock that %s holds", async (holder) => {
  const [busy, other] = [await api.createGraph(GROCERIES), await api.createGraph(GROCERIES)];
  const { id } = await api.services.db.graph.findUnique({ where: { key: busy } });
  const release = await HOLDERS[holder](id);
  const edits = Array.from({ length: 25 }, (_, index) =>
    api.commit("createConcept", { graph: busy, label: `n${index}` }),
  );
  const waitingImport = (await api.upload(busy, "id,label\nlate,late")).body.jobId;
  await expect.poll(async () => (await api.job(waitingImport, "stage")).stage).toBe("writing");

  await api.commit("createConcept", { graph: other, label: "toys" });
  succeeded(await api.import(other, "id,label\ngames,games"));
  expect((await api.export(other, "csv")).toString()).toContain("toys");
  expect((await api.graph(busy)).conceptCount).toBe(44);

  await release();
  await Promise.all(edits);
  succeeded(await api.ended(waitingImport));
  expect((await api.graph(busy)).conceptCount).toBe(44 + 25 + 1);
});

it("applies one graph's imports in the order that they came", async () => {
  const graph = await api.createGraph();
  const jobIds = [];
  for (const version of [1, 2, 3, 4]) jobIds.push((await api.upload(graph, `id,label\na,v${version}`)).body.jobId);
  for (const id of jobIds) succeeded(await api.ended(id));
  expect((await api.concept(graph, "a", "label")).label).toBe("v4");
});

it("answers one graph's model calls during another's first placement", async () => {
  const place = (graph) => api.ask("suggestParents", { graph, label: "pears" }, "suggestions { confidence }");
  const small = await api.createGraph(GROCERIES);
  const idle = await place(small);
  const goods = HOUSEWARES.split("\n").slice(2);
  const variants = ["Red", "Steel", "Small", "Large", "Antique", "Folding"].flatMap((word) =>
    goods.map((row) => row.split(",")[0]).map((name) => `${word} ${name},${name},${word} ${name}`),
  );
  const large = await api.createGraph([HOUSEWARES, ...variants].join("\n"));

  let hasEnded = false;
  const first = place(large).then(() => (hasEnded = true));
  await expect.poll(() => api.services.models.waiting, { interval: 5 }).toBe(1);
  for (let count = 0; count < 3; count++) expect(await place(small)).toEqual(idle);
  expect(hasEnded).toBe(false);
  await first;
});

it("keeps an idle connection for longer than a proxy does", async () => {
  const { headers } = await api.http.get("/health/live").set("connection", "keep-alive");
  expect(Number(/timeout=(\d+)/.exec(headers["keep-alive"])[1])).toBeGreaterThan(600);
});
