import express from "express";
import {
  getNamedType,
  getNullableType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isRequiredArgument,
  isRequiredInputField,
} from "graphql";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { globalId, parseGlobalId } from "../../src/common/global-id.js";
import { schema } from "../../src/resolvers/executable-schema.js";
import { Client, collect, succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";
import { Graph, KITCHEN } from "./support.js";
import { FIELDS, HIDDEN_NODES, ROUTES } from "./viewer-fields.js";

/** Everything that a viewer must not see has this word in it. */
const SECRET = /secret/i;
const PUBLIC_LIMIT = 3;

let routerSpies, declaredPaths;
beforeAll(() => {
  routerSpies = ["route", "use"].map((method) => vi.spyOn(express.Router.prototype, method));
});
const api = useServer();
beforeAll(() => {
  const firstArguments = routerSpies.flatMap((spy) => spy.mock.calls.flatMap(([first]) => first));
  declaredPaths = new Set(firstArguments.filter((path) => typeof path === "string"));
});
const sibling = (environment) =>
  useServer({
    get DATABASE_URL() {
      return api.databaseUrl;
    },
    ...environment,
  });

const withoutMemory = sibling({ TAXOGRAFT_MAX_MEMORY_MB: "0" });
const clients = {};
let shop, other, ids, jobId;

async function addNote(key, kind, value) {
  const { concept } = await shop.read(`concept(key: "${key}") { texts { kind language value } }`);
  await shop.edit("setConceptTexts", key, { texts: [...concept.texts, { kind, value }] });
}

beforeAll(async () => {
  const admin = (await api.createKey("secret admin", "ADMIN")).as("Secret Reviewer");
  await admin.commit("createGraph", { key: "shop" });
  shop = new Graph(admin, "shop");
  jobId = succeeded(await admin.import("shop", KITCHEN, { filename: "secret.csv" })).id;
  await admin.importLines("shop", "documents", [{ id: "secret", text: "A secret text." }]);
  await shop.change("createEntity", { key: "pans", name: "Secret pan", conceptIds: [await shop.id("pans")] });
  await addNote("pans", "EDITORIAL_NOTE", "A secret doubt");
  await shop.edit("addMapping", "pans", { iri: "urn:example:pans" });
  await shop.release("v1", { publish: true });
  await addNote("pots", "CHANGE_NOTE", "A secret reason");
  await shop.add("lids", "Lids", "pots");
  await addNote("lids", "EDITORIAL_NOTE", "A secret plan");
  await addNote("lids", "SCOPE_NOTE", "Sold apart");
  await shop.add("secret-1", "Secret pans", "pans");
  await shop.release("secret release", { notes: "Secret notes" });
  await shop.edit("deleteConcept", "secret-1");
  await shop.change("declareAttribute", { name: "tax", type: "NUMBER" });
  await shop.edit("setAttributeValues", "pans", { values: [{ name: "tax", value: "19" }] });
  await shop.edit("relateConcepts", "pans", { otherId: await shop.id("knives"), type: "related" });
  await admin.commit("createGraph", { key: "secret-supplier" });
  await shop.edit("addMapping", "pans", { targetGraph: "secret-supplier", relation: "NONE" });
  await shop.release("v2", { publish: true });
  await shop.add("secret-2", "Secret pans", "pans");
  for (const key of ["kitchen", "cookware", "pans", "woks", "knives"])
    await shop.edit("updateConcept", key, { label: `Secret ${key}`, definition: "Secret" });
  await shop.change("declareAttribute", { name: "secret", type: "TEXT" });
  await shop.change("declareRelationType", { name: "secretly like" });
  await admin.commit("setPublicAccess", { graph: "shop", isPublic: true });

  other = await Graph.create(admin);
  await other.add("pans", "Secret pans of another graph");
  await other.release("v1", { notes: "Secret", publish: true });

  const ofConcept = `id release { id } entity(key: "pans") { id } concept(key: "pans") { id parentEdges { nodes { id } } }`;
  ids = {
    draft: await shop.read(`${ofConcept} changes { nodes { id } } documents { nodes { id } }`),
    published: await shop.read(ofConcept, "v2"),
    unpublished: await shop.read(ofConcept, "secret release"),
    other: await other.read(ofConcept, "v1"),
  };
  clients.viewer = await admin.createKey("storefront", "VIEWER", "shop");
  clients.public = new Client(api.url);
  clients.reader = await admin.createKey("reader", "READER");
});

const words = (list = "") => list.split(/\s+/).filter(Boolean);
const fieldOf = (type, name) => schema.getType(type).getFields()[name];
const fieldsThatAre = (access) =>
  Object.entries(FIELDS).flatMap(([type, fields]) => words(fields[access]).map((name) => ({ type, name })));

/** A value for a required argument, as it is written in a query. */
function literalFor(type, name, fieldName) {
  const inner = getNullableType(type);
  if (isListType(inner)) return `[${literalFor(inner.ofType, name, fieldName)}]`;
  if (isEnumType(inner)) return inner.getValues()[0].name;
  if (isInputObjectType(inner)) {
    const required = Object.values(inner.getFields()).filter(isRequiredInputField);
    return `{ ${required.map((field) => `${field.name}: ${literalFor(field.type, field.name, fieldName)}`).join()} }`;
  }
  const byType = {
    ID: JSON.stringify(name === "jobId" ? jobId : ids.published.concept.id),
    Int: "1",
    Boolean: "true",
    _Any: '{ __typename: "Concept", graphKey: "shop", key: "pans" }',
  };
  const byName = { graph: "shop", from: "v1", slugs: "kitchen", name: "tax" };
  return byType[inner.name] ?? JSON.stringify(fieldName === "graph" ? "shop" : (byName[name] ?? "pans"));
}

function selectionOf(field, inside) {
  const args = field.args.filter(isRequiredArgument);
  const written = args.map(({ name, type }) => `${name}: ${literalFor(type, name, field.name)}`);
  return `${field.name}${written.length > 0 ? `(${written.join()})` : ""}${inside ? ` { ${inside} }` : ""}`;
}

/** The open fields of a type that hold plain values, with the nodes of a connection. */
function contentOf(type) {
  if (isLeafType(type)) return "";
  if (type.name === "Node" || type.name === "_Entity")
    return `... on Concept { ${contentOf(schema.getType("Concept"))} }`;
  const shown = words(FIELDS[type.name]?.open)
    .map((name) => fieldOf(type.name, name))
    .filter((field) => isLeafType(getNamedType(field.type)) || field.name === "nodes");
  return ["__typename", ...shown.map((field) => selectionOf(field, contentOf(getNamedType(field.type))))].join(" ");
}

/** An operation that asks for fields of a type, each under an alias that starts with `tried_`. */
function operationFor(type, ...names) {
  const tried = names.map((name) => {
    const field = fieldOf(type, name);
    return `tried_${name}: ${selectionOf(field, contentOf(getNamedType(field.type)))}`;
  });
  const along = (from, [next, ...rest]) => {
    if (!next) return tried.join(" ");
    return selectionOf(fieldOf(from, next), along(getNamedType(fieldOf(from, next).type).name, rest));
  };
  const kind = ["Mutation", "Subscription"].includes(type) ? type.toLowerCase() : "query";
  return `${kind} { ${along("Query", words(FIELDS[type].path))} }`;
}

const overHttp = (client) => (query) => client.query(query);
const overSocket = (client) => async (query) => (await collect(client.subscribe(query)))[0];
const refusalOf = (answer) =>
  answer.then(
    () => "let in",
    ({ code }) => code,
  );

it("has every field classified that a viewer can reach", () => {
  for (const [type, { open, closed }] of Object.entries(FIELDS))
    expect([...words(open), ...words(closed)].sort(), type).toEqual(
      Object.keys(schema.getType(type).getFields()).sort(),
    );
  const reached = fieldsThatAre("open")
    .map(({ type, name }) => getNamedType(fieldOf(type, name).type))
    .flatMap((type) => (isAbstractType(type) ? schema.getPossibleTypes(type) : type))
    .filter((type) => !isLeafType(type) && !(type.name in FIELDS));
  expect([...new Set(reached.map(({ name }) => name))].sort()).toEqual(HIDDEN_NODES);
});

it("has every route classified", () => {
  expect([...declaredPaths].sort()).toEqual(Object.keys(ROUTES).sort());
});

describe.each([
  ["with a viewer's key", () => overHttp(clients.viewer), "FORBIDDEN"],
  ["with no key", () => overHttp(clients.public), "UNAUTHENTICATED"],
  ["with no key, from Postgres", () => overHttp(new Client(withoutMemory.url)), "UNAUTHENTICATED"],
  ["over a WebSocket", () => overSocket(clients.viewer), "FORBIDDEN"],
])("%s", (caller, sender, refusal) => {
  it("each open field answers, from the published release", async () => {
    for (const name of words(FIELDS.Query.open)) {
      const answer = await sender()(operationFor("Query", name));
      expect(answer, name).not.toBeNull();
      // The schema's own text speaks of the secrets of keys.
      if (name !== "_service") expect(JSON.stringify(answer)).not.toMatch(SECRET);
    }
    for (const [type, { path, open }] of Object.entries(FIELDS)) {
      if (!path) continue;
      const answer = JSON.stringify(await sender()(operationFor(type, ...words(open))));
      for (const name of words(open)) expect(answer, type).toContain(`"tried_${name}":`);
      if (type !== "_Service") expect(answer).not.toMatch(SECRET);
    }
  });

  it("each closed field is refused", async () => {
    for (const { type, name } of fieldsThatAre("closed")) {
      if (type === "Subscription" && !caller.includes("WebSocket")) continue;
      expect(await refusalOf(sender()(operationFor(type, name))), `${type}.${name}`).toBe(refusal);
    }
  });

  it("no id leads to the draft, an unpublished release, or what a release keeps for readers", async () => {
    const { draft, unpublished, published } = ids;
    const ofReaders = ({ entity, concept }) => [entity.id, concept.parentEdges.nodes[0].id];
    const laterConcept = parseGlobalId(await shop.id("secret-2")).id;
    const releaseId = parseGlobalId(published.release.id).id;
    const hidden = [
      ...[draft, unpublished].flatMap((state) => [state.id, state.concept.id, ...ofReaders(state)]),
      ...ofReaders(published),
      unpublished.release.id,
      draft.changes.nodes[0].id,
      draft.documents.nodes[0].id,
      jobId,
      globalId("Concept", laterConcept, releaseId),
      globalId("Concept", parseGlobalId(ids.other.concept.id).id, releaseId),
      globalId("Graph", parseGlobalId(ids.other.id).id, releaseId),
      globalId("Change", parseGlobalId(draft.changes.nodes[0].id).id, releaseId),
    ];
    for (const id of hidden) expect(await sender()(`{ node(id: "${id}") { id } }`), atob(id)).toBeNull();
  });

  it("no argument leads out of the published releases", async () => {
    const send = (fields) => refusalOf(sender()(`{ ${fields} }`));
    const inShop = (fields) => send(`graph(key: "shop") { ${fields} }`);
    const reference = (type, graph) =>
      send(`_entities(representations: [{ __typename: "${type}", graphKey: "${graph}", key: "pans" }]) { __typename }`);
    expect(await send('graph(key: "shop", release: "v1") { key }')).toBe("let in");
    expect(await send('graph(key: "shop", release: "secret release") { key }')).toBe("NOT_FOUND");
    expect(await inShop('diff(from: "secret release") { counts { count } }')).toBe("NOT_FOUND");
    expect(await inShop('diff(from: "v1", to: "secret release") { counts { count } }')).toBe("NOT_FOUND");
    expect(await inShop('tree(under: "secret-2") { __typename }')).toBe("NOT_FOUND");
    expect(await inShop('search(text: "pan", mode: MEANING) { totalCount }')).toBe(refusal);
    expect(await reference("Entity", "shop")).toBe(refusal);
    expect(await reference("Concept", other.key)).toBe(refusal);
    for (const key of [other.key, "absent"]) expect(await send(`graph(key: "${key}") { key }`)).toBe(refusal);
    const found = await sender()(`{ graph(key: "shop") {
      search(text: "secret") { totalCount } concept(key: "secret-2") { key } releases { totalCount } } }`);
    expect(found).toEqual({ search: { totalCount: 0 }, concept: null, releases: { totalCount: 2 } });
  });
});

it("does not tell by an id whether another graph has published something", async () => {
  for (const id of [ids.other.id, ids.other.release.id, ids.other.concept.id]) {
    expect(await clients.public.node(id, "id")).toBeNull();
    expect(await refusalOf(clients.viewer.node(id, "id"))).toBe("FORBIDDEN");
  }
});

describe.each([
  ["viewer", 403],
  ["public", 401],
])("the routes, to the %s", (name, refused) => {
  it("are open or closed as classified", async () => {
    for (const { method = "get", url, isOpen, status = 200 } of Object.values(ROUTES))
      await clients[name].http[method](url)
        .set(clients[name].headers)
        .expect(isOpen ? status : refused);
  });

  it("let no shared cache keep what needed a key, or a refusal", async () => {
    const guarded = ["/graphql", "/metrics", ...Object.keys(ROUTES).filter((path) => path.startsWith("/graphs/"))];
    for (const { method = "get", url } of guarded.map((path) => ROUTES[path])) {
      for (const client of [clients[name], clients.reader]) {
        const { headers } = await client.http[method](url).set(client.headers);
        const audience = client === clients.public ? "public" : "private";
        const expected = url.startsWith("/graphql") ? `${audience}, no-cache` : "no-store";
        expect(headers, url).toMatchObject({
          "cache-control": expected,
          vary: expect.stringContaining("Authorization"),
        });
      }
    }
  });

  it("export the published releases and nothing else", async () => {
    const graph = shop.through(clients[name]);
    const exports = await graph.exports();
    expect(exports).toEqual(await graph.exports({ release: "v2" }));
    expect(exports[1]).toEqual(await shop.export({ format: "paths", release: "v2" }));
    expect(exports.filter((file) => file.includes("Sold apart"))).toHaveLength(3);
    expect(exports.join()).not.toMatch(/secret|(editorial|change).?note/i);
    const diff = await graph.export({ format: "diff", from: "v1" });
    expect(diff).toContain("attribute:tax");
    expect(diff).not.toMatch(SECRET);
    for (const options of [{ format: "archive" }, { format: "queue" }, { format: "entities" }, { revision: 1 }])
      await graph.requestExport(options).expect(refused);
    await graph.requestExport({ release: "secret release" }).expect(404);
    await graph.requestExport({ format: "diff", from: "secret release" }).expect(404);
    for (const key of [other.key, "absent"]) await new Graph(clients[name], key).requestExport({}).expect(refused);
  });
});

it("keeps editorial and change notes from viewers, also once a reader has brought them into memory", async () => {
  const selection = `concept(key: "lids") { texts { kind value } }
    diff(from: "v1") { counts { kind } entries { nodes { differences { name before after } } } }`;
  for (const url of [api.url, withoutMemory.url, api.url]) {
    const read = async ({ headers }) =>
      JSON.stringify(await shop.through(new Client(url, headers)).read(selection, "v2"));
    expect(await read(clients.reader)).toMatch(/secret plan.*TEXTS_CHANGED.*secret reason/);
    for (const client of [clients.viewer, clients.public]) {
      expect(await read(client)).toContain("Sold apart");
      expect(await read(client)).not.toMatch(/secret|TEXTS_CHANGED/i);
    }
  }
  expect(await shop.through(clients.reader).export({ release: "v2" })).toContain("A secret doubt");
});

it("withdraws a release from viewers on every path, until it is published again or that is undone", async () => {
  const graph = await Graph.create(shop.api, KITCHEN);
  await shop.api.commit("setPublicAccess", { graph: graph.key, isPublic: true });
  for (const name of ["v1", "v2", "v3"]) await graph.release(name, { publish: true });
  const { id, release, concept } = await graph.read('id release { id } concept(key: "pans") { id }', "v1");
  const visitor = graph.through(clients.public);
  const withdraw = (name) => graph.change("withdrawRelease", { name });
  const listed = async () => (await visitor.read("releases { nodes { name } }")).releases.nodes.map(({ name }) => name);
  await visitor.read("conceptCount roots { totalCount }", "v1");

  expect(await withdraw("v1")).toMatchObject({ kind: "WITHDRAW", summary: 'Withdrew the release "v1"' });
  expect(await withdraw("v1")).toBeNull();
  expect(await listed()).toEqual(["v3", "v2"]);
  expect(await refusalOf(visitor.read("key", "v1"))).toBe("NOT_FOUND");
  expect(await refusalOf(visitor.read('diff(from: "v1") { counts { count } }'))).toBe("NOT_FOUND");
  for (const hidden of [id, release.id, concept.id]) expect(await clients.public.node(hidden, "id")).toBeNull();
  await visitor.requestExport({ release: "v1" }).expect(404);
  expect((await graph.read("release { isWithdrawn }", "v1")).release).toEqual({ isWithdrawn: true });
  const copy = await graph.copyTo(shop.api);
  expect((await copy.read("release { isWithdrawn }", "v1")).release).toEqual({ isWithdrawn: true });

  expect((await withdraw("published")).summary).toBe('Withdrew the release "v3", which leaves "v2" published');
  const last = await withdraw("v2");
  expect(await refusalOf(visitor.read("key"))).toBe("NOT_FOUND");
  await graph.undo(last);
  await graph.publish("v1");
  expect(await listed()).toEqual(["v2", "v1"]);
  await expect(withdraw("v9")).rejects.toThrow('no release "v9"');
});

it("opens no WebSocket without a key", async () => {
  expect((await (await clients.public.socket()).closed).code).toBe(4403);
});

it("lets a reader read the draft as before", async () => {
  const ofDraft = fieldsThatAre("closed").filter(({ type }) => type === "Graph" || type === "Concept");
  const forbidden = [];
  for (const field of [...ofDraft, ...["apiKeys", "graphs", "job"].map((name) => ({ type: "Query", name }))])
    if ((await refusalOf(clients.reader.query(operationFor(field.type, field.name)))) === "FORBIDDEN")
      forbidden.push(field.name);
  expect(forbidden).toEqual(["webhooks", "apiKeys"]);
  expect(await shop.through(clients.reader).export({})).toMatch(SECRET);
  await shop.through(clients.reader).requestExport({ format: "archive" }).expect(200);
});

it("follows the grant and the publication at once, on every server", async () => {
  const graph = await Graph.create(shop.api);
  const read = () => refusalOf(graph.through(new Client(withoutMemory.url)).read("key", "v1"));
  const grant = (isPublic) => shop.api.commit("setPublicAccess", { graph: graph.key, isPublic });
  await graph.release("v1");
  const publication = await graph.publish("v1");
  expect(await read()).toBe("UNAUTHENTICATED");
  await grant(true);
  expect(await read()).toBe("let in");
  await graph.undo(publication);
  expect(await read()).toBe("NOT_FOUND");
  await grant(false);
  expect(await read()).toBe("UNAUTHENTICATED");
  const editor = await shop.api.createKey("editor", "EDITOR");
  expect(await refusalOf(editor.mutate("setPublicAccess", { graph: graph.key, isPublic: true }))).toBe("FORBIDDEN");
});

describe("the public's rate limit", () => {
  const limited = sibling({ TAXOGRAFT_MAX_PUBLIC_REQUESTS_PER_MINUTE: String(PUBLIC_LIMIT) });

  it("counts queries and exports by the caller's own address, and spares keys", async () => {
    const graph = shop.through(limited);
    for (let count = 1; count < PUBLIC_LIMIT; count++) await graph.read("key");
    await graph.export({});
    const response = await graph.requestExport({}).set("x-forwarded-for", "192.0.2.1").expect(429);
    expect(Number(response.headers["retry-after"])).toBeGreaterThan(0);
    expect(await refusalOf(graph.read("key"))).toBe("RATE_LIMITED");
    expect(await shop.through(new Client(limited.url, clients.viewer.headers)).read("key")).toEqual({ key: "shop" });
  });
});
