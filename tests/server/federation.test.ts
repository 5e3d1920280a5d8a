import { ApolloGateway, IntrospectAndCompose, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer } from "@apollo/server";
import { ApolloServerPluginInlineTraceDisabled } from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";
import { buildSubgraphSchema } from "@apollo/subgraph";
import { parse } from "graphql";
import pg from "pg";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { Client } from "../support/client.js";
import { useServer } from "../support/server.js";
import { createShop } from "../support/shop.js";

const PRODUCTS_SCHEMA = parse(`
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])
  type Query { products(count: Int!): [Product!]! }
  type Product { category: Concept, listing: Entity }
  type Concept @key(fields: "graphKey key") { graphKey: String!, key: String!, discount: Int }
  type Entity @key(fields: "graphKey key", resolvable: false) { graphKey: String!, key: String }`);
const CATEGORIES = ["pans", "knives", "gone"];

// With nothing in memory, a statement for each item would show.
const api = useServer({ TAXOGRAFT_MAX_MEMORY_MB: "0" });
const servers = [];
let graph;
let gatewayUrl;
let reader;
let viewer;

async function start(options) {
  servers.push(
    new ApolloServer({
      ...options,
      stopOnTerminationSignals: false,
      plugins: [ApolloServerPluginInlineTraceDisabled()],
    }),
  );
  const context = async ({ req }) => ({ authorization: req.headers.authorization });
  return (await startStandaloneServer(servers.at(-1), { listen: { host: "127.0.0.1", port: 0 }, context })).url;
}

beforeAll(async () => {
  vi.stubEnv("APOLLO_TELEMETRY_DISABLED", "true");
  graph = await createShop(api);
  await api.commit("createRelease", { graph, name: "1", publish: true });
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "pans"), label: "Skillets" });
  const admin = await api.createKey("admin", "ADMIN");
  reader = await admin.createKey("reader", "READER");
  viewer = await admin.createKey("viewer", "VIEWER", graph);

  const product = (_, index) => ({
    category: { graphKey: graph, key: CATEGORIES[index % 3] },
    listing: { graphKey: graph, key: `sku-${(index % 5) + 1}` },
  });
  const resolvers = {
    Query: { products: (_, { count }) => Array.from({ length: count }, product) },
    Concept: { discount: ({ key }) => (key === "pans" ? 10 : 0) },
  };
  const subgraphs = [
    { name: "products", url: await start({ schema: buildSubgraphSchema({ typeDefs: PRODUCTS_SCHEMA, resolvers }) }) },
    { name: "taxograft", url: `${api.url}/graphql` },
  ];
  const gateway = new ApolloGateway({
    supergraphSdl: new IntrospectAndCompose({ subgraphs, introspectionHeaders: viewer.headers }),
    buildService: ({ url }) =>
      new RemoteGraphQLDataSource({
        url,
        willSendRequest({ request, context }) {
          if (context.authorization) request.http.headers.set("authorization", context.authorization);
        },
      }),
  });
  gatewayUrl = (await start({ gateway })).replace(/\/$/, "");
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const through = ({ headers }) => new Client(gatewayUrl, headers);
const products = (count) =>
  `{ products(count: ${count}) { category { label parents { nodes { label } } } listing { name } } }`;

it("resolves another subgraph's references, and lets it add to a concept", async () => {
  const kitchen = { nodes: [{ label: "Kitchen" }] };
  expect(await through(reader).query(products(2))).toEqual([
    { category: { label: "Skillets", parents: kitchen }, listing: { name: "Skillet 28 cm" } },
    { category: { label: "Knives", parents: kitchen }, listing: { name: "Chef's knife" } },
  ]);
  expect(await through(reader).concept(graph, "pans", "label discount")).toEqual({ label: "Skillets", discount: 10 });
  expect((await through(reader).request(products(3))).data.products[2]).toEqual({
    category: null,
    listing: { name: "Butter knife" },
  });
});

it("makes no statement for each item", async () => {
  const spy = vi.spyOn(pg.Client.prototype, "query");
  async function statements(count) {
    spy.mockClear();
    expect((await through(reader).request(products(count))).data.products).toHaveLength(count);
    return spy.mock.calls.filter(([query]) => query.rowMode === "array").length;
  }
  const few = await statements(3);
  expect(few).toBeGreaterThan(0);
  // The gateway's two requests may or may not share the reads of the key and of the graph.
  expect(await statements(300)).toBeLessThanOrEqual(few + 2);
});

it("gives a viewer the published release, and neither entities nor other graphs", async () => {
  const { data, errors } = await through(viewer).request(products(1));
  expect(data.products).toMatchObject([{ category: { label: "Frying pans" }, listing: null }]);
  expect(errors[0].extensions.code).toBe("FORBIDDEN");

  const query = "query ($of: [_Any!]!) { _entities(representations: $of) { __typename } }";
  const of = [{ __typename: "Concept", graphKey: "other", key: "pans" }, { __typename: "Change" }];
  const refused = await viewer.request(query, { of });
  expect(refused.errors.map(({ extensions }) => extensions.code)).toEqual(["FORBIDDEN", "INVALID"]);
});
