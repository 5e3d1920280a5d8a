import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { createShop } from "../support/shop.js";

const MANUAL = readFileSync(new URL("../../docs/frontend.md", import.meta.url), "utf8");
const QUERIES = Object.fromEntries(
  [...MANUAL.matchAll(/```graphql\n(query (\w+)[^`]*)```/g)].map(([, query, name]) => [name, query]),
);

const labels = (concepts) => concepts.map(({ label }) => label);
const outline = (entries) => entries.flatMap(({ concept, children = [] }) => [concept.label, ...outline(children)]);

/** The draft then differs from the release. */
async function publishShop(api) {
  const graph = await createShop(api);
  await api.commit("createRelease", { graph, name: "1", publish: true });
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "kitchen"), label: "Half finished" });
  return graph;
}

describe.each([
  ["memory", {}],
  ["the database", { TAXOGRAFT_MAX_MEMORY_MB: "0" }],
])("the manual's storefront, from %s", (_, settings) => {
  const api = useServer({ ...settings, TAXOGRAFT_MAX_COST: "10000" });
  let graph;
  beforeAll(async () => (graph = await publishShop(api)));

  async function ask(name, variables, language = "*") {
    const request = api.http.post("/graphql").set("accept-language", language);
    const { body } = await request.send({ query: QUERIES[name], variables: { graph, ...variables } });
    expect(body.errors).toBeUndefined();
    return body.data.graph;
  }

  it("has a menu in the language that the browser asks for, sorted by its alphabet", async () => {
    expect(outline((await ask("Menu")).tree).join()).toBe(
      "Home,Garden,Kitchen,Egg cups,Frying pans,Knives,Material,Steel,Wood",
    );
    expect(outline((await ask("Menu", {}, "fi, sv-SE;q=0.9, en;q=0.5")).tree).join()).toBe(
      "Hem,Kök,Knivar,Stekpannor,Äggkoppar,Trädgård,Material,Stål,Trä",
    );
    expect(await ask("Menu", {}, "nonsense;;, 12")).toEqual(await ask("Menu"));
  });

  it("has a picture of the published graph", async () => {
    const { nodes, links } = (await ask("Around", { key: "kitchen" })).concept.neighbourhood;
    expect(labels(nodes.slice(0, 2))).toEqual(["Kitchen", "Home"]);
    expect(links[0]).toEqual({ kind: "PARENT", fromId: nodes[0].id, type: "child of", toId: nodes[1].id });
  });

  it("prices a tree by its entries", async () => {
    const fields = (count) => Array.from({ length: count }, (_, index) => `a${index}: key`).join(" ");
    const tree = (depth) => api.graph(graph, `tree(depth: ${depth}) { concept { ${fields(2000)} } }`);
    expect((await tree(1)).tree).toHaveLength(2);
    await expect(tree(3)).rejects.toMatchObject({ code: "TOO_COSTLY", message: expect.stringMatching(/fewer levels/) });
  });

  it("has a category page", async () => {
    const { conceptByPath: page } = await ask("Category", { slugs: ["home", "kitchen"] });
    expect(labels(page.paths[0])).toEqual(["Home", "Kitchen"]);
    expect(page.children.nodes.map(({ slug }) => slug)).toEqual(["egg-cups", "frying-pans", "knives"]);
    expect(await ask("Category", { slugs: ["kitchen"] })).toEqual({ conceptByPath: null });
  });

  it("has facets", async () => {
    const query = QUERIES.Products.replaceAll("children {", "children(first: 5) {");
    const variables = { graph, chosen: ["kitchen", "steel"], facets: ["kitchen", "gone", "material"] };
    const { entities, facets } = await api.query(query, variables);
    expect(entities.nodes.map(({ name }) => name)).toEqual(["Chef's knife", "Skillet 28 cm"]);
    expect(facets.map((facet) => facet?.children.nodes.map(({ key, entityCount }) => `${key} ${entityCount}`))).toEqual(
      [["cups 0", "pans 1", "knives 1"], undefined, ["steel 2", "wood 0"]],
    );
    await expect(api.query(query, { ...variables, chosen: ["gone"] })).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  it("has a search box", async () => {
    expect((await ask("Suggestions", { text: "fry" })).search.nodes).toEqual([
      { label: "Frying pans", paths: [[{ slug: "home" }, { slug: "kitchen" }, { slug: "frying-pans" }]] },
    ]);
    expect(labels((await ask("Suggestions", { text: "kitchn" })).search.nodes)).toEqual(["Kitchen"]);
  });
});

describe("caching", () => {
  const api = useServer();
  let graph;
  beforeAll(async () => (graph = await publishShop(api)));

  const get = (query) => api.http.get("/graphql").query({ query });
  const of = (release, fields = "roots { totalCount }") =>
    `graph(key: "${graph}", release: ${JSON.stringify(release)}) { ${fields} }`;

  it.each([
    ["a named release", () => of("1"), "private, max-age=86400"],
    ["the published one", () => of("published"), "private, max-age=60"],
    ["whether it is published", () => of("1", "release { isPublished }"), "private, max-age=60"],
    ["the draft", () => of(null), "private, no-cache"],
    ["a release beside the draft", () => `a: ${of("1")} b: ${of(null)}`, "private, no-cache"],
    ["a release beside another query", () => `${of("1")} graphs { totalCount }`, "private, no-cache"],
    ["a release that may yet be made", () => of("2"), "no-store"],
  ])("says how long to keep %s", (_, selection, header) => get(`{ ${selection()} }`).expect("cache-control", header));

  it("answers a known tag with 304, until the answer changes", async () => {
    const query = `{ ${of(null, "revision")} }`;
    const { headers } = await get(query).expect("vary", /Origin.*Authorization.*Accept-Language/);
    await get(query).set("if-none-match", headers.etag).expect(304);
    await api.commit("createConcept", { graph, label: "Bath" });
    await get(query).set("if-none-match", headers.etag).expect(200);
  });

  it("serves a persisted query by its hash, and compresses a long answer", async () => {
    const query = `{ ${of("1", "concepts { nodes { id texts { kind value language } } }")} }`;
    const sha256Hash = createHash("sha256").update(query).digest("hex");
    const extensions = JSON.stringify({ persistedQuery: { version: 1, sha256Hash } });
    const byHash = () => api.http.get("/graphql").query({ extensions }).set("accept-encoding", "gzip");
    const unknown = await byHash().expect("cache-control", /no-store|no-cache/);
    expect(unknown.body.errors[0].extensions.code).toBe("PERSISTED_QUERY_NOT_FOUND");
    const { body } = await get(query).query({ extensions });
    await byHash().expect("content-encoding", "gzip").expect("cache-control", /86400/).expect(200, body);
  });

  it("takes no mutation by GET or from a form, and keeps a key's answers out of shared caches", async () => {
    const query = `mutation { deleteGraph(input: { graph: "${graph}" }) { deletedKey } }`;
    await get(query).expect(405);
    await api.http.post("/graphql").type("text/plain").send(JSON.stringify({ query })).expect(400);
    const { headers } = await api.createKey("storefront", "VIEWER");
    await get(`{ ${of("1")} }`)
      .set(headers)
      .expect("cache-control", "private, max-age=86400");
  });
});
