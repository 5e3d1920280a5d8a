// Clients that ask too much, stop listening, or should not be there.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { Client, collect, succeeded } from "../support/client.js";
import { COSTLY_QUERIES } from "../support/costly-queries.js";
import { useDeployment } from "../support/deployment.js";
import { GROCERIES } from "../support/groceries.js";
import { taxograft } from "../support/process.js";

const deployment = useDeployment();
const metric = async (name) =>
  Number(new RegExp(`^taxograft_${name} (\\d+)`, "m").exec((await api.http.get("/metrics")).text)[1]);
let api;

beforeAll(async () => ([{ api }] = await Promise.all([deployment.server(), deployment.worker()])));

it.each(COSTLY_QUERIES)("refuses $what, over both transports", async ({ query, variables, limit }) => {
  await expect(api.query(query, variables)).rejects.toThrow(limit);
  await expect(collect(api.subscribe(query, variables))).rejects.toThrow(limit);
});

it("answers or refuses each of 200 model calls at once, and goes on reading and working", async () => {
  const graph = await api.createGraph(GROCERIES);
  const { job } = await api.commit("placeTerms", { graph, terms: [{ label: "kiwi" }] }, "job { id }");
  const ask = (index) => api.ask("suggestParents", { graph, label: `melon ${index}` }, "suggestions { id }");
  const calls = Promise.allSettled(Array.from({ length: 200 }, (_, index) => ask(index)));
  expect((await api.graph(graph)).conceptCount).toBe(44);
  const refusals = (await calls).flatMap(({ reason }) => reason ?? []);
  expect(new Set(refusals.map(({ code, message }) => `${code} ${/limit of \d+/.exec(message)}`))).toEqual(
    new Set(["BUSY limit of 64"]),
  );
  expect(refusals.length).toBeLessThanOrEqual(200 - 64);
  expect((await ask(0)).suggestions).toHaveLength(5);
  succeeded(await api.ended(job.id));
});

it("drops a subscriber that stops reading, while another gets every change", async () => {
  const graph = await api.createGraph();
  const changes = (fields) => `subscription { graphChanges(graph: "${graph}", afterRevision: 0) { ${fields} } }`;
  const [stalled, reading] = [await api.socket(), await api.socket()];
  stalled.start(
    "all",
    changes(`concepts { nodes { ${Array.from({ length: 30 }, (_, index) => `a${index}: definition`)} } }`),
  );
  reading.start("all", changes("revision"));
  stalled.pause();
  for (let index = 0; index < 50; index++)
    await api.commit("createConcept", { graph, label: "big", definition: "x".repeat(20_000) });
  await expect
    .poll(() => reading.messages.map(({ payload }) => payload.data.graphChanges.revision))
    .toEqual(Array.from({ length: 50 }, (_, index) => index + 1));
  await expect.poll(() => metric("sockets")).toBe(1);
  expect(await metric("socket_operations")).toBe(1);
  for (const socket of [stalled, reading]) socket.terminate();
});

it("fetches no remote context or entity, and runs no formula", async () => {
  const requests = [];
  const bait = createServer((request, response) => requests.push(request.url) && response.end("{}")).listen(
    0,
    "127.0.0.1",
  );
  onTestFinished(() => bait.close());
  await once(bait, "listening");
  const url = `http://127.0.0.1:${bait.address().port}`;
  const secret = join(deployment.folder, "secret.txt");
  writeFileSync(secret, "classified");

  const graph = await api.createGraph();
  const concept = {
    "@context": `${url}/context`,
    "@id": "http://example.org/a",
    "@type": "Concept",
    prefLabel: "=1+1",
  };
  succeeded(await api.import(graph, JSON.stringify(concept), { filename: "a.jsonld" }));
  const laughs = Array.from({ length: 10 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`).join(
    "",
  );
  for (const entities of [
    `<!ENTITY e10 SYSTEM "${url}/entity">`,
    `<!ENTITY e10 SYSTEM "file://${secret}">`,
    `<!ENTITY e0 "ha">${laughs}`,
  ]) {
    const xml = `<?xml version="1.0"?><!DOCTYPE rdf:RDF [${entities}]>
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
      <skos:Concept rdf:about="http://example.org/b"><skos:prefLabel>&e10;</skos:prefLabel></skos:Concept></rdf:RDF>`;
    expect((await api.import(graph, xml, { filename: "a.rdf" })).error ?? "").not.toContain("Internal");
  }
  const sheet = (await api.export(graph, "csv")).toString();
  expect(sheet).toContain("'=1+1");
  expect(sheet).not.toMatch(/classified|hahaha/);
  expect(requests).toEqual([]);
});

it("will not be open beyond loopback", async () => {
  const run = taxograft(["serve"], { DATABASE_URL: deployment.url(), TAXOGRAFT_HOST: "0.0.0.0" });
  expect(await run.exited).toBe(1);
  expect(run.output).toContain("Unset TAXOGRAFT_OPEN");
});

it("keeps a foreign origin out, and closes the socket of a key that is revoked elsewhere", async () => {
  const graph = await api.createGraph();
  const foreign = new Client(api.url, { origin: "https://example.com" });
  const create = `mutation { createConcept(input: { graph: "${graph}", label: "planted" }) { change { id } } }`;
  await expect(foreign.query(create)).rejects.toMatchObject({ code: "FORBIDDEN" });
  await expect(collect(foreign.subscribe(create))).rejects.toMatchObject({ message: expect.stringContaining("403") });
  await foreign.upload(graph, GROCERIES).expect(403);
  expect((await api.graph(graph)).revision).toBe(0);

  async function keys(...args) {
    const run = taxograft(["keys", ...args], { DATABASE_URL: deployment.url() });
    expect(await run.exited).toBe(0);
    return run.stdout.trim();
  }
  const keyless = await api.socket();
  const site = api.withKey(await keys("create", "site", "--role", "reader", "--graph", graph));
  expect((await keyless.closed).code).toBe(4403);
  const socket = await site.socket();
  socket.start("all", `subscription { graphChanges(graph: "${graph}") { revision } }`);
  await keys("revoke", "site");
  expect(await socket.closed).toEqual({ code: 4403, reason: 'The key "site" has been revoked.' });
  expect(JSON.parse(await keys("list", "--json"))).toMatchObject([
    { name: "site", graph, revokedAt: expect.any(String) },
  ]);
  // Revoking the last key does not open the server.
  for (const client of [site, api])
    await expect(client.graph(graph)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});
