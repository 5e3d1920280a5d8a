import {
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isListType,
  isRequiredInputField,
} from "graphql";
import { beforeAll, describe, expect, it } from "vitest";
import { schema } from "../../src/resolvers/executable-schema.js";
import { Client, collect } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const keyless = useServer({ TAXOGRAFT_ORIGINS: "https://app.example.com/, http://localhost:3000" });
const FORBIDDEN = { code: "FORBIDDEN" };
let admin, ours, theirs;

beforeAll(async () => {
  [ours, theirs] = [await keyless.createGraph(GROCERIES), await keyless.createGraph(GROCERIES)];
  admin = await keyless.createKey("root", "ADMIN");
});

it("wants a key on every route once there is one, and stores only its hash", async () => {
  for (const client of [keyless, keyless.withKey("tg_wrong")]) {
    await expect(client.graph(ours)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
    await expect(collect(client.subscribe("{ __typename }"))).rejects.toMatchObject({ code: 4403 });
    await client.upload(ours, GROCERIES).expect(401).expect("www-authenticate", "Bearer");
    for (const path of [`/graphs/${ours}/export`, "/metrics"])
      await client.http.get(path).set(client.headers).expect(401);
  }
  for (const path of ["/", "/health/ready"]) await keyless.http.get(path).expect(200);
  expect(JSON.stringify(await keyless.services.db.apiKey.findMany())).not.toContain(
    admin.headers.authorization.slice(7),
  );
});

it("holds each role to what it may do, over both transports", async () => {
  const [reader, editor] = [await admin.createKey("site", "READER"), await admin.createKey("curator", "EDITOR")];
  const create = `mutation { createConcept(input: { graph: "${ours}", label: "toys" }) { concept { label } } }`;
  expect(await reader.query("{ currentApiKey { name role } }")).toEqual({ name: "site", role: "READER" });
  expect((await reader.export(ours, "csv")).toString()).toContain("cheddar");
  await expect(reader.query(create)).rejects.toThrow(
    'createConcept needs the role editor, and the key "site" has reader',
  );
  await expect(collect(reader.subscribe(create))).rejects.toMatchObject(FORBIDDEN);
  await reader.upload(ours, GROCERIES).expect(403);

  expect(await collect(editor.subscribe(create))).toEqual([{ concept: { label: "toys" } }]);
  await expect(editor.mutate("deleteGraph", { graph: ours })).rejects.toMatchObject(FORBIDDEN);
  await expect(editor.createKey("mine", "ADMIN")).rejects.toMatchObject(FORBIDDEN);
  await expect(editor.query("{ apiKeys { totalCount } }")).rejects.toMatchObject(FORBIDDEN);
});

it("records the key on each change, a job's included, whoever the client says it is", async () => {
  const editor = await admin.createKey("pipeline", "EDITOR");
  await editor.as("Ann").commit("createConcept", { graph: ours, label: "games" });
  await editor.import(ours, "id,label\nbooks,books");
  expect((await editor.graph(ours, "changes(first: 2) { nodes { actor apiKey } }")).changes.nodes).toEqual([
    { actor: "pipeline", apiKey: "pipeline" },
    { actor: "Ann", apiKey: "pipeline" },
  ]);
  expect((await admin.mutate("createApiKey", { name: "pipeline", role: "READER" })).userErrors).toMatchObject([
    { code: "DUPLICATE" },
  ]);
});

describe("a key for one graph", () => {
  let scoped, foreign;
  beforeAll(async () => {
    scoped = await admin.createKey("tenant", "ADMIN", ours);
    const { suggestions } = await admin.ask("suggestParents", { graph: theirs, label: "kiwi" }, "suggestions { id }");
    const { id, changes, jobs } = await admin.graph(theirs, "id changes { nodes { id } } jobs { nodes { id } }");
    const { entity } = await admin.commit("createEntity", { graph: theirs, name: "Brie de Meaux" }, "entity { id }");
    foreign = [
      id,
      await admin.conceptId(theirs, "fish"),
      ...[changes.nodes[0], jobs.nodes[0], entity, suggestions[0]].map(({ id }) => id),
    ];
  });

  const SCALARS = { String: "x", Int: 1, Float: 1, Boolean: true, ID: "x" };
  const wrapped = (type, value) => (isListType(getNullableType(type)) ? [value] : value);
  function filler({ name, type }) {
    const named = getNamedType(type);
    if (isInputObjectType(named)) return wrapped(type, required(Object.values(named.getFields())));
    return wrapped(type, name === "graph" ? ours : isEnumType(named) ? named.getValues()[0].name : SCALARS[named.name]);
  }
  const required = (inputs) =>
    Object.fromEntries(inputs.filter(isRequiredInputField).map((input) => [input.name, filler(input)]));

  /** Valid arguments, once for each place where another graph's key or id can stand. */
  function* intrusions(inputs) {
    for (const { name, type } of inputs) {
      const named = getNamedType(type);
      const values = isInputObjectType(named)
        ? intrusions(Object.values(named.getFields()))
        : named.name === "ID"
          ? foreign
          : name === "graph"
            ? [theirs]
            : [];
      for (const value of values) yield { ...required(inputs), [name]: wrapped(type, value) };
    }
  }

  it("is refused wherever any operation names another graph or something in it", async () => {
    let tried = 0;
    for (const kind of ["query", "mutation", "subscription"]) {
      for (const { name, args } of Object.values(schema.getRootType(kind).getFields())) {
        const typeOf = (arg) => (isRequiredInputField(arg) ? arg.type : getNullableType(arg.type));
        const query = `${kind} (${args.map((arg) => `$${arg.name}: ${typeOf(arg)}`)}) {
          ${name}(${args.map((arg) => `${arg.name}: $${arg.name}`)}) { __typename } }`;
        for (const variables of intrusions(args)) {
          const answer =
            kind === "subscription" ? collect(scoped.subscribe(query, variables)) : scoped.query(query, variables);
          await expect(answer, `${name} ${JSON.stringify(variables)}`).rejects.toMatchObject(FORBIDDEN);
          tried++;
        }
      }
    }
    expect(tried).toBeGreaterThan(200);
  });

  it("sees and does all in its own, and nothing that concerns the whole server", async () => {
    expect(await scoped.query("{ graphs { totalCount nodes { key } } }")).toEqual({
      totalCount: 1,
      nodes: [{ key: ours }],
    });
    expect(await scoped.node(await scoped.conceptId(ours, "fish"), "... on Concept { key }")).toEqual({ key: "fish" });
    await scoped.createKey("tenant's site", "READER", ours);
    expect((await scoped.query("{ apiKeys { totalCount } }")).totalCount).toBe(2);
    expect((await scoped.mutate("revokeApiKey", { name: "root" })).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
    for (const attempt of [
      () => scoped.graph(theirs),
      () => scoped.createGraph(),
      () => scoped.createKey("wider", "READER"),
    ])
      await expect(attempt()).rejects.toMatchObject(FORBIDDEN);
    await scoped.upload(theirs, GROCERIES).expect(403);
    for (const path of [`/graphs/${theirs}/export`, "/metrics"])
      await scoped.http.get(path).set(scoped.headers).expect(403);
  });

  it("ends with its graph, and does not open the next one of that name", async () => {
    const graph = await admin.createGraph();
    const client = await admin.createKey("passing", "READER", graph);
    await admin.commit("deleteGraph", { graph });
    await admin.commit("createGraph", { key: graph });
    await expect(client.graph(graph)).rejects.toThrow("has been revoked");
  });
});

it("lets in the listed origins and its own, under any host name", async () => {
  const from = (headers) => new Client(admin.url, { ...admin.headers, ...headers }).query("{ __typename }");
  expect(await from({ origin: "https://app.example.com" })).toBe("Query");
  expect(await from({ origin: "https://graph.example.com", host: "graph.example.com" })).toBe("Query");
  for (const origin of ["https://app.example.com.example.org", "http://localhost:5173", "null"])
    await expect(from({ origin })).rejects.toMatchObject(FORBIDDEN);
});
