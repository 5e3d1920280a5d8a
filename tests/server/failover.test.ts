// The server stays up while its database is replaced by a copy that lacks the last commits.
import pg from "pg";
import { expect, inject, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();

/** Runs statements while nobody is connected to the server's database, whose name they are given. */
async function whileDisconnected(statementsFor) {
  const name = new URL(api.databaseUrl).pathname.slice(1);
  const admin = new pg.Client(inject("postgresUrl"));
  await admin.connect();
  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  const terminate = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1";
  await expect.poll(async () => (await admin.query(terminate, [name])).rowCount).toBe(0);
  for (const statement of statementsFor(name)) await admin.query(statement);
  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  await admin.end();
}

/** Each call makes the same revisions and ids, if it starts from the same database. */
async function addAndRelease(graph, label) {
  await api.commit("createConcept", { graph, label, parentIds: [await api.conceptId(graph, "fruit")] });
  await api.commit("createRelease", { graph, name: "next", notes: label, publish: true });
}

/** What each copy in memory says. */
async function answers(graph, text) {
  const children = 'concept(key: "fruit") { children { nodes { label } } }';
  const { data, errors } = await api.request(`{
    draft: graph(key: "${graph}") {
      ${children}
      diff(from: "first") { entries { nodes { label } } }
      search(text: "${text}", mode: MEANING, first: 1) { nodes { label } }
    }
    published: graph(key: "${graph}", release: "next") { ${children} release { notes } }
  }`);
  expect(errors).toBeUndefined();
  const { draft, published } = data;
  const added = ({ concept }) => concept.children.nodes.find(({ label }) => /quince|tractor/.test(label))?.label;
  return {
    draft: added(draft),
    diff: draft.diff.entries.nodes[0].label,
    meaning: draft.search.nodes[0].label,
    published: added(published),
    notes: published.release.notes,
  };
}

it("drops every copy in memory, though the graph has come to the same revision again", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.commit("createRelease", { graph, name: "first" });
  await whileDisconnected((name) => [`CREATE DATABASE ${name}_standby TEMPLATE ${name}`]);
  const all = (label) => ({ draft: label, diff: label, meaning: label, published: label, notes: label });
  await addAndRelease(graph, "quince");
  expect(await answers(graph, "quince")).toEqual(all("quince"));

  await whileDisconnected((name) => [`DROP DATABASE ${name}`, `ALTER DATABASE ${name}_standby RENAME TO ${name}`]);
  await addAndRelease(graph, "tractor");
  expect(await answers(graph, "tractor")).toEqual(all("tractor"));
});
