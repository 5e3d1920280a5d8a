import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Warnings } from "../../src/formats/records.js";
import { SourceFile } from "../../src/formats/source-file.js";
import { readSssom } from "../../src/formats/sssom/read-sssom.js";
import { writeSssom } from "../../src/formats/sssom/write-sssom.js";
import { iriOf, keyOf, mappingIriOf } from "../../src/formats/taxonomy/vocabulary.js";
import { SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const SHOP = "id,parent,label\n1,,Kitchen\n2,1,Mugs\n3,1,Kettles\n4,1,Teapots\n5,,Garden";
const SUPPLIER = "id,parent,label\n1,,Home\n2,1,Water boilers\n3,1,Cups\n4,1,Vouchers";

const messagesOf = ({ report }) => report.warnings.map(({ message }) => message).join("\n");
const feed = (graph, through, file, options) => api.import(graph, file, { kind: "entities", through, ...options });
const fetchExport = (graph, query, client = api) =>
  client.http.get(`/graphs/${graph}/export`).set(client.headers).query(query);
const exported = async (...request) =>
  (
    await fetchExport(...request)
      .responseType("blob")
      .expect(200)
  ).body.toString();
const revisionOf = async (graph) => (await api.graph(graph)).revision;

async function map(graph, key, targetGraph, targetKey, relation = "EXACT") {
  const conceptId = await api.conceptId(graph, key);
  await api.commit("addMapping", { conceptId, targetGraph, targetKey, relation, replace: true });
}
async function mappingsIn(graph) {
  const { concepts } = await api.graph(graph, "concepts { nodes { key mappings { relation targetKey iri } } }");
  return concepts.nodes
    .flatMap(({ key, mappings }) => mappings.map((own) => `${key} ${own.relation} ${own.targetKey ?? own.iri}`))
    .sort();
}
async function filings(graph) {
  const rows = (await exported(graph, { format: "entities" })).trim().split("\r\n").slice(1);
  return Object.fromEntries(rows.map((row) => [row.split(",")[0], row.split(",").at(-1)]));
}
async function mappedPair() {
  const [shop, supplier] = [await api.createGraph(SHOP), await api.createGraph(SUPPLIER)];
  await map(supplier, "1", shop, "1", "BROAD");
  await map(supplier, "2", shop, "3");
  await map(supplier, "3", shop, "2", "CLOSE");
  await map(supplier, "4", shop, undefined, "NONE");
  return { shop, supplier };
}

describe("a supplier's feed", () => {
  const FEED = `sku,title,product_type,google_product_category
k1,Steel kettle,Home > Water boilers,Home & Garden > Kitchen & Dining
m1,Blue mug,Home > Cups,Home & Garden > Kitchen & Dining
v1,Gift card,Home > Vouchers,Arts & Entertainment > Gift Giving
t1,Clay pot,Home > Teapots,Home & Garden > Kitchen & Dining`;

  it("goes from import, through review, to a sheet with a channel's ids", async () => {
    const { shop, supplier } = await mappedPair();
    const channel = await api.createGraph("id,parent,label\n638,,Kitchen & Dining\n2169,638,Mugs\n751,638,Kettles");
    await map(shop, "1", channel, "638");
    await map(shop, "2", channel, "2169");

    const before = await revisionOf(supplier);
    expect(messagesOf(await feed(shop, supplier, FEED, { dryRun: true }))).toContain('1 new category: "Teapots"');
    expect(await revisionOf(supplier)).toBe(before);

    const { id } = succeeded(await feed(shop, supplier, FEED));
    expect(await filings(shop)).toEqual({ k1: "Kettles", m1: "Mugs", t1: "", v1: "" });
    expect(await api.edges(supplier)).toContain("1>Home > Teapots");
    const job = await api.job(id, "... on ImportJob { through report { waiting } suggestionJob { id } }");
    expect(job).toMatchObject({ through: supplier, report: { waiting: 1 } });
    succeeded(await api.ended(job.suggestionJob.id));
    const { reviewQueue } = await api.graph(
      supplier,
      "reviewQueue { nodes { id ... on MappingSuggestion { relation targetKey } } }",
    );
    const teapots = reviewQueue.nodes.find(({ relation, targetKey }) => targetKey === "4" && relation !== "NARROW");
    await api.commit("approveSuggestions", { ids: [teapots.id] });
    expect((await feed(shop, supplier, FEED)).report).toMatchObject({ updated: 1, unchanged: 3 });

    const sheet = await exported(shop, { format: "entities", target: channel });
    expect(sheet.trim().split("\r\n")).toEqual([
      `key,name,description,concepts,conceptLabels,mapped:${channel}:id,mapped:${channel}:path`,
      "k1,Steel kettle,,3,Kettles,638,Kitchen & Dining",
      "m1,Blue mug,,2,Mugs,2169,Kitchen & Dining > Mugs",
      "t1,Clay pot,,4,Teapots,638,Kitchen & Dining",
      "v1,Gift card,,,,,",
    ]);
    const again = await api.import(shop, sheet, { kind: "entities", attributes: "all" });
    expect(again.report).toMatchObject({ updated: 0, unchanged: 4, warnings: [] });
  });

  it("follows a changed mapping, but neither overrules a person nor prunes another supplier", async () => {
    const { shop, supplier } = await mappedPair();
    await api.import(shop, "key,name\nown,Our own", { kind: "entities" });
    const file = "sku,title,category\na,Kettle,Water boilers\nb,Urn,Water boilers\nc,Cup,Cups";
    await feed(shop, supplier, file);
    const { entity } = await api.graph(shop, 'entity(key: "b") { id }');
    await api.commit("updateEntity", { entityId: entity.id, conceptIds: [await api.conceptId(shop, "5")] });
    await map(supplier, "2", shop, "4");
    await map(supplier, "3", shop, "2", "NARROW");
    expect(messagesOf(await feed(shop, supplier, file, { prune: true }))).toContain("only to narrower or related");
    expect(await filings(shop)).toEqual({ a: "Teapots", b: "Garden", c: "Mugs", own: "" });
  });

  it.each([
    ["category", "Home > Cups", '"Home > Pots, Pans"', '"home > CUPS, Home > Cups > Small"'],
    [
      "category",
      "Default Category/Home/Cups",
      '"Default Category/Home/Pots, Pans"',
      "Default Category/Home/Cups/Small",
    ],
    ["Category,Subcategory,Sub-subcategory", "Home,Cups,", 'Home,"Pots, Pans",', "Home,Cups,Small"],
  ])("builds an empty supplier's tree once, from %s such as %s", async (header, ...cells) => {
    const [shop, supplier] = [await api.createGraph(SHOP), await api.createGraph()];
    const file = [`sku,title,${header}`, ...cells.map((cell, index) => `s${index},Product ${index},${cell}`)].join(
      "\n",
    );
    succeeded(await feed(shop, supplier, file));
    succeeded(await feed(shop, supplier, file));
    expect(await api.edges(supplier)).toEqual([
      "Home > Cups>Home > Cups > Small",
      "Home>Home > Cups",
      "Home>Home > Pots, Pans",
    ]);
    await api.commit("deleteGraph", { graph: supplier });
  });

  it("leaves both graphs as they were if it is refused, and needs a key for both", async () => {
    const { shop, supplier } = await mappedPair();
    const before = [await revisionOf(shop), await revisionOf(supplier)];
    const refused = await feed(shop, supplier, "sku,title,category\na,Pot,Home > Pots\nb,Pan,9917", { strict: true });
    expect(refused.error).toContain('No concept has the key "9917"');
    expect([await revisionOf(shop), await revisionOf(supplier)]).toEqual(before);
    expect((await feed(shop, supplier, "sku,title\na,Pot")).error).toContain("the supplier's categories");
    await api.upload(shop, FEED, { kind: "entities", through: "missing" }).expect(404);
  });
});

describe("SSSOM", () => {
  const HEADER = "subject_id\tsubject_label\tpredicate_id\tobject_id\tobject_label\tpredicate_modifier";

  it("survives an export and an import, also as a spreadsheet saves it", async () => {
    const { supplier } = await mappedPair();
    await api.import(supplier, "id,closeMatch\n2,http://www.wikidata.org/entity/Q1364169\n3,MESH:D1\n4,12 34");
    const file = await exported(supplier, { format: "sssom" });
    const before = await revisionOf(supplier);
    expect((await api.import(supplier, file, { prune: true })).report).toMatchObject({ unchanged: 7 });
    expect(await revisionOf(supplier)).toBe(before);

    const saved = file.replaceAll(/^#.*/gm, (line) => `"${line.replaceAll('"', '""')}"\t\t`).replaceAll("\n", "\r\n");
    const copy = await api.createGraph(SUPPLIER);
    succeeded(await api.import(copy, Buffer.from(`\ufeff${saved}`, "utf16le")));
    expect(await mappingsIn(copy)).toEqual(await mappingsIn(supplier));
  });

  it("is read the way round that fits, and never from numbers that are keys by chance", async () => {
    const [shop, supplier] = [await api.createGraph(SHOP), await api.createGraph(SUPPLIER)];
    const file = `${HEADER}
ours:1\tKitchen\tskos:narrowMatch\ttheirs:3\tCups
ours:3\tKettles\towl:equivalentClass\ttheirs:2\tWater boilers
ours:2\tMugs\tskos:exactMatch\ttheirs:4\tVouchers\tNot
ours:5\tGarden\tskos:broader\ttheirs:1\tHome`;
    const job = await api.import(supplier, file, { kind: "mappings", target: shop });
    expect(await mappingsIn(supplier)).toEqual(["2 EXACT 3", "3 BROAD 1"]);
    expect(messagesOf(job)).toMatch(/the other way round[^]*does not hold[^]*"skos:broader" is no predicate/);
    const shorter = file.split("\n").slice(0, 2).join("\n");
    const pruned = await api.import(supplier, shorter, { kind: "mappings", target: shop, prune: true });
    expect(await api.job(pruned.id, "... on ImportJob { report { removed } }")).toEqual({ report: { removed: 1 } });
    expect(await mappingsIn(supplier)).toEqual(["3 BROAD 1"]);
    const foreign = await api.import(supplier, `${HEADER}\na:1\t\tskos:exactMatch\tb:2`);
    expect(foreign.error).toContain("No mapping is about a concept of this graph");
  });

  it("keeps any key, label and outside id", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(..."a1:/#|=\"'\t %é,;"), minLength: 1 })
      .filter((own) => own === own.trim());
    const property = fc.asyncProperty(text, text, text, async (key, label, outside) => {
      const subject = { key, label, iri: iriOf(key, "https://example.com/c/") };
      const mappings = [{ subject, relation: "BROAD" as const, object: { iri: mappingIriOf(outside) } }];
      const pieces = writeSssom({ graph: "no", bases: new Map([["no", "https://example.com/c/"]]), mappings });
      const file = await SourceFile.open("a.tsv", ReadableStream.from([Buffer.from([...pieces].join(""))]));
      const [record] = await readSssom(file, new Warnings(true));
      expect([record.subject.iri, keyOf(record.object.iri)]).toEqual([subject.iri, outside]);
    });
    await fc.assert(property, SEEDED);
  });
});

it.each(["turtle", "jsonld"])(
  "gives concepts and their mappings real IRIs in %s, and reads them back",
  async (format) => {
    const { shop, supplier } = await mappedPair();
    const copy = await api.createGraph();
    await api.import(copy, await exported(supplier, { format }), { filename: "" });
    expect(await mappingsIn(copy)).toEqual(["1 BROAD 1", "2 EXACT 3", "3 CLOSE 2"]);

    for (const graph of [shop, supplier])
      await api.commit("setBaseIri", { graph, baseIri: `https://${graph}.example/` });
    const file = await exported(supplier, { format });
    expect(file).toMatch(new RegExp(String.raw`${supplier}.example/2\W[^]*?exactMatch\W+https://${shop}.example/3`));
    const before = await revisionOf(supplier);
    succeeded(await api.import(supplier, file, { filename: "", prune: true }));
    expect(await revisionOf(supplier)).toBe(before);
  },
);

// Last, since the first key closes the server.
it("shows and writes nothing of a graph that the key may not read", async () => {
  const { shop, supplier } = await mappedPair();
  const [turtle, sssom] = [
    await exported(supplier, { format: "turtle" }),
    await exported(supplier, { format: "sssom" }),
  ];
  const { id } = await feed(shop, supplier, "sku,title,category\na,Pot,Home > Pots");
  const copy = await api.createGraph(SUPPLIER);
  const admin = await api.createKey("admin", "ADMIN");
  const [ofShop, ofSupplier, ofCopy] = await Promise.all(
    [shop, supplier, copy].map((graph) => admin.createKey(graph, "EDITOR", graph)),
  );
  const viewer = await admin.createKey("viewer", "VIEWER");
  await admin.commit("createRelease", { graph: supplier, name: "one", publish: true });
  for (const client of [ofSupplier, viewer]) {
    for (const format of ["sssom", "turtle"]) expect(await exported(supplier, { format }, client)).not.toContain(shop);
    await fetchExport(supplier, { format: "sssom", target: shop }, client).expect(403);
  }
  await admin.commit("createRelease", { graph: shop, name: "one", publish: true });
  expect(await exported(supplier, { format: "sssom" }, viewer)).toContain("Kettles");

  await ofShop.upload(shop, "name\nPot", { kind: "entities", through: supplier }).expect(403);
  expect(await ofShop.job(id, "... on ImportJob { through suggestionJob { id } }")).toEqual({
    through: null,
    suggestionJob: null,
  });
  for (const file of [turtle, sssom]) succeeded(await ofCopy.import(copy, file, { filename: "" }));
  expect((await admin.graph(copy, "crosswalks { targetGraph }")).crosswalks).toEqual([]);
});
