import { readFileSync } from "node:fs";
import { auditServer } from "graphql-http";
import { expect, it, vi } from "vitest";
import { printedSchema } from "../../src/resolvers/executable-schema.js";
import { Loaders } from "../../src/resolvers/request/loaders.js";
import { Client, collect } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();

it("has a current schema.graphql (run `npm run schema`)", () => {
  expect(readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8")).toBe(printedSchema());
});

it("answers the health routes", async () => {
  await api.http.get("/health/live").expect(200, { status: "live" });
  await api.http.get("/health/ready").expect(200, { status: "ready" });
});

it("serves GraphiQL and all that it loads", async () => {
  const { text } = await api.http.get("/graphiql").expect(200);
  expect(text).not.toMatch(/https?:\/\//);
  const assets = text.match(/\/graphiql\/static\/[\w.]+/g);
  expect(assets.length).toBeGreaterThan(0);
  for (const asset of assets) await api.http.get(asset).expect(200);
});

it("explains malformed JSON and unknown routes", async () => {
  expect((await api.http.post("/graphql").type("json").send("{oops").expect(400)).body.errors[0].message).toContain(
    "JSON",
  );
  expect((await api.http.get("/nowhere").expect(404)).body.errors[0].message).toContain("/nowhere");
});

it("masks an internal error, over both transports", async () => {
  const graph = await api.createGraph(GROCERIES);
  const spy = vi.spyOn(Loaders.prototype, "row").mockRejectedValue(new Error("a secret"));
  const query = `{ node(id: "${btoa("Concept:1")}") { id } }`;
  const masked = { code: "INTERNAL_SERVER_ERROR", message: expect.not.stringContaining("secret") };
  await expect(api.query(query)).rejects.toMatchObject(masked);
  for (let time = 0; time < 2; time++)
    await expect(
      api.graph(graph, "concepts { nodes { parentEdges { nodes { parent { key } } } } }"),
    ).rejects.toMatchObject(masked);
  await expect(collect(api.subscribe(query))).rejects.toMatchObject(masked);
  spy.mockRestore();
});

it("lets local pages in, and keeps other sites out", async () => {
  const local = "http://localhost:5173";
  await api.http.options("/graphql").set("origin", local).expect(204).expect("access-control-allow-origin", local);
  for (const headers of [{ origin: "https://example.com" }, { host: "example.com" }]) {
    const foreign = new Client(api.url, headers);
    await expect(foreign.query("{ __typename }")).rejects.toMatchObject({ code: "FORBIDDEN" });
    await expect(collect(foreign.subscribe("{ __typename }"))).rejects.toSatisfy(
      ({ message, code }) => code === 4403 || message.includes("403"),
    );
  }
});

it("passes every audit of GraphQL over HTTP that does not need CSRF prevention off", async () => {
  const results = await auditServer({ url: `${api.url}/graphql` });
  const failed = results.filter(({ status }) => status !== "ok").map(({ name }) => name);
  expect(results.length - failed.length).toBeGreaterThanOrEqual(58);
  expect(failed.filter((name) => !name.includes("GET"))).toEqual([]);
});

it("answers a query alike when it repeats and is compiled, and after a write", async () => {
  const graph = await api.createGraph(GROCERIES);
  const query = `query ($graph: String!, $first: Int!, $all: Boolean = true, $unset: Int) {
    graph(key: $graph) { id createdAt ...Top changes(first: $unset) { nodes { kind actor } } wrong: concept(key: "fish") { paths(limit: 0) { id } } }
  }
  fragment Top on Graph {
    roots { totalCount nodes { __typename texts { kind value language } children(first: $first) @include(if: $all) {
      pageInfo { hasNextPage endCursor } edges { cursor node { id label(language: "fr") childCount paths { key } } }
    } } }
  }`;
  const read = () => api.request(query, { graph, first: 2 });
  const interpreted = await read();
  expect(interpreted.errors).toMatchObject([{ path: ["graph", "wrong", "paths"], extensions: { code: "INVALID" } }]);
  expect(await read()).toEqual(interpreted);
  await api.commit("createConcept", { graph, label: "toys" });
  expect((await read()).data.graph.roots.totalCount).toBe(2);
});

it("reports metrics", async () => {
  const { text } = await api.http.get("/metrics").expect(200);
  expect(text).toMatch(/taxograft_http_request_seconds_count\{route="\/graphql",status="200"\} [1-9]/);
  expect(text).toContain('taxograft_jobs{kind="TRAINING",status="QUEUED"} 0');
});
