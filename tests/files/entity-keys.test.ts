import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const SHOP = `id,parent,label,synonyms
h-1,,Home,
h-2,h-1,Hooks,
h-3,h-1,"Cups, Mugs",Beakers
h-4,h-1,Tumblers,
h-5,h-1,Ashtrays,
f-1,,Fishing,
f-2,f-1,Hooks,`;

async function load(graph, file, options) {
  const { report, error } = await api.import(graph, file, { kind: "entities", ...options });
  return report ? { ...report, warnings: report.warnings.map(({ message }) => message) } : { error };
}

/** Each as "key|name|description|concepts", by name. */
async function entitiesOf(graph) {
  const { entities } = await api.graph(graph, "entities { nodes { key name description concepts { nodes { key } } } }");
  return entities.nodes.map(({ key, name, description, concepts }) =>
    [key, name, description, concepts.nodes.map((concept) => concept.key).sort()].join("|"),
  );
}

const saying = (...texts) => texts.map((text) => expect.stringContaining(text));

it("updates by key, changes only what a row fills in, and can be undone", async () => {
  const graph = await api.createGraph(SHOP);
  await load(graph, "key,name,description,concepts\na,Mug,Blue,h-3\nb,Mug,Blue,h-3\nc,Peg,,h-2");
  const before = await entitiesOf(graph);
  expect(before).toEqual(["a|Mug|Blue|h-3", "b|Mug|Blue|h-3", "c|Peg||h-2"]);

  expect(await load(graph, "key,name,concepts\na,Beaker,h-4\nb,Mug,\nc,,[]")).toMatchObject({
    ...{ created: 0, updated: 2, unchanged: 1 },
    warnings: saying("lose 2 links"),
  });
  expect(await entitiesOf(graph)).toEqual(["a|Beaker|Blue|h-4", "b|Mug|Blue|h-3", "c|Peg||"]);
  const { changes } = await api.graph(graph, "changes(first: 1) { nodes { id } }");
  await api.commit("undoChange", { changeId: changes.nodes[0].id });
  expect(await entitiesOf(graph)).toEqual(before);

  await load(graph, "SKU,Category\na,Tumblers", { links: "add" });
  expect((await load(graph, "SKU,Category\nb,Home > Tumblres\nz,Tumblers")).warnings).toEqual(
    saying('No concept has the path "Home > Tumblres"', 'no entity has the key "z"'),
  );
  expect(await entitiesOf(graph)).toEqual(["a|Mug|Blue|h-3,h-4", "b|Mug|Blue|h-3", "c|Peg||h-2"]);
});

it("gives keys to the entities that were imported without them", async () => {
  const graph = await api.createGraph(SHOP);
  await load(graph, "name,description,concepts\nMug,Blue,h-3\nPeg,,");
  const file = "sku,name,description,concepts\na,Mug,,\nb,Mug,Blue,h-4\nc,Peg,Oak,";
  expect(await load(graph, file)).toMatchObject({ created: 1, updated: 2 });
  expect(await entitiesOf(graph)).toEqual(["b|Mug|Blue|h-3,h-4", "a|Mug||", "c|Peg|Oak|"]);
});

it("resolves keys, paths and labels, and makes a concept only of a plain label", async () => {
  const graph = await api.createGraph(SHOP);
  const [mugs, tumblers, ashtrays] = await Promise.all(["h-3", "h-4", "h-5"].map((key) => api.conceptId(graph, key)));
  await api.commit("mergeConcept", { conceptId: tumblers, intoId: mugs });
  await api.commit("deprecateConcept", { conceptId: ashtrays });
  const meanings = [
    ...[
      ["f-2", "f-2"],
      ["fishing>hooks", "f-2"],
      ["Home / Hooks", "h-2"],
      ["BEAKERS", "h-3"],
      ["Cups, Mugs", "h-3"],
    ],
    ...[
      ["Home > Hooks, Fishing > Hooks", "f-2,h-2"],
      ["Home > Tumblers", "h-3"],
      ["h-4", "h-3", "replaced by"],
    ],
    ["Hooks", "", 'ambiguous: it could be the concepts "h-2", "f-2"'],
    ["Ashtrays", "", "deprecated"],
    ...["h-99", "5123", "https://example.org/mug"].map((key) => [key, "", `the key "${key}"`]),
    ...["Garden > Hooks", "Home/Rugs"].map((path) => [path, "", `the path "${path}"`]),
  ];
  const rows = meanings.map(([text], index) => ({ name: `Item ${index}`, concepts: [text] }));
  const { report } = await api.importLines(graph, "entities", rows);
  expect(await entitiesOf(graph)).toEqual(meanings.map(([, keys], index) => `|Item ${index}||${keys}`));
  expect(report.warnings).toEqual(
    meanings.flatMap(([, , text], index) => (text ? { line: index + 1, message: expect.stringContaining(text) } : [])),
  );
  expect((await api.graph(graph)).conceptCount).toBe(7);

  expect((await load(graph, "name,concepts\nPeg,Hooks", { strict: true })).error).toMatch(/^Line 2: .*ambiguous/);
  await load(graph, "name,concepts\nPlug,AC/DC; MP3");
  expect((await api.graph(graph)).conceptCount).toBe(9);
});

it("reads a shop's export, with a row for each variant", async () => {
  const graph = await api.createGraph(SHOP);
  const file = `Handle,Title,Body (HTML),Vendor,Product Category,Variant SKU
mug,Mug,Blue,Acme,"Home > Cups, Mugs",M-S
mug,,,,,M-L
rug,Rug,,Acme,Rugs,R`;
  expect((await load(graph, file, { strict: true })).warnings).toEqual(saying('"Vendor", "Variant SKU"', '"Rugs"'));
  expect(await entitiesOf(graph)).toEqual(["mug|Mug|Blue|h-3", "rug|Rug||"]);
  expect((await api.graph(graph)).conceptCount).toBe(7);
  expect((await load(graph, file, { idColumn: "EAN" })).error).toBeDefined();
});

it("loses no row to a column that only looks like keys", async () => {
  const graph = await api.createGraph();
  expect(await load(graph, "id,name\nx,Ant\nx,Bee\ny,Cat")).toMatchObject({ warnings: saying('share "x"') });
  await load(graph, "id,name\n1,Dog\n2,Eel");
  expect(await load(graph, "id,name\n1,Fox\n2,Gnu")).toMatchObject({ created: 2, warnings: saying('1 is "Dog"') });
  expect(await load(graph, "key,name\nk,Hen\nk,Ibis")).toMatchObject({ warnings: saying("on line 2 too") });
  await api.importLines(graph, "entities", [{ id: { $oid: "5f" }, name: "Jay", category: { id: 3 } }]);
  await load(graph, "id,name\n1,Dingo", { idColumn: "id" });
  expect((await entitiesOf(graph)).join("").replaceAll("||", " ")).toBe(
    "|Ant |Bee |Cat 1|Dingo 2|Eel |Fox |Gnu k|Hen |Ibis |Jay ",
  );
});

it("exports a sheet that imports back unchanged, and runs no formula", async () => {
  const conceptKeys = ["plain", "a;b", "[]", "=1", "two  spaces"];
  const taxonomy = ["id,label", ...conceptKeys.map((key) => `"${key}",Same`)].join("\n");
  const graph = await api.createGraph(taxonomy);
  const conceptIds = await Promise.all(conceptKeys.map((key) => api.conceptId(graph, key)));
  const text = fc.string({ unit: fc.constantFrom(..."a=@'\",;|é茶 \n", "\r\n"), maxLength: 6 }).filter((t) => t.trim());
  const entity = fc.record({
    name: fc.oneof(fc.constant("Twin"), text),
    description: fc.option(text, { freq: 2 }),
    conceptIds: fc.subarray(conceptIds),
  });
  for (const [index, input] of fc.sample(entity, { numRuns: 30, seed: 1 }).entries())
    await api.commit("createEntity", { graph, key: index % 3 ? null : `-0${index}`, ...input });
  await api.commit("deprecateConcept", { conceptId: conceptIds[0], replacementId: conceptIds[1] });

  const sheet = await api.export(graph, "entities");
  expect(String(sheet)).toMatch(/^\ufeffkey,name,description,concepts,conceptLabels\r\n'-00,/);
  const { revision } = await api.graph(graph);
  expect(await load(graph, sheet)).toMatchObject({ created: 0, updated: 0, unchanged: 30 });
  expect((await api.graph(graph)).revision).toBe(revision);

  const copy = await api.createGraph();
  await api.import(copy, await api.export(graph, "archive"), { kind: "archive" });
  expect(String(await api.export(copy, "entities"))).toBe(String(sheet));
});

describe("a person's decision", () => {
  const FEED = "sku,name,description,category\na,Mug,Blue,h-3\nb,Peg,Oak,h-2\nc,Tray,Tin,h-5";
  const DECIDED = ["a|Mug|Blue|h-4", "b|Peg|Oak|", "c|Tray, round|Steel|h-5"];

  /** One entity is filed elsewhere, one is unfiled, and one is reworded. */
  async function decidedShop() {
    const graph = await api.createGraph(SHOP);
    await load(graph, FEED);
    const edits = {
      a: { conceptIds: [await api.conceptId(graph, "h-4")] },
      b: { conceptIds: [] },
      c: { name: "Tray, round", description: "Steel" },
    };
    for (const [key, edit] of Object.entries(edits)) {
      const { entity } = await api.graph(graph, `entity(key: "${key}") { id }`);
      await api.commit("updateEntity", { entityId: entity.id, ...edit });
    }
    return graph;
  }

  it("outlives a feed that has not changed, also after a journey in an archive", async () => {
    const graph = await api.createGraph();
    await api.import(graph, await api.export(await decidedShop(), "archive"), { kind: "archive" });
    const { revision } = await api.graph(graph);
    expect(await load(graph, FEED)).toMatchObject({ updated: 0, warnings: saying("2 entities stay as filed by hand") });
    expect(await entitiesOf(graph)).toEqual(DECIDED);
    expect((await api.graph(graph)).revision).toBe(revision);
  });

  it("gives way to the field of its row that changes, and the report names it", async () => {
    const graph = await decidedShop();
    const next = "sku,name,description,category\na,Mug,Blue,h-5\nb,Peg,Oak,h-2;f-2\nc,Tray,Zinc,h-5";
    expect((await load(graph, next)).warnings).toEqual(
      saying(
        "lose 1 link",
        '"Mug" ("a") was filed by hand, but its row has changed, so it leaves "Tumblers"',
        'returns to "Hooks"',
        '"Tray, round" has changed, and replaces its edited description',
      ),
    );
    expect(await entitiesOf(graph)).toEqual(["a|Mug|Blue|h-5", "b|Peg|Oak|f-2,h-2", "c|Tray, round|Zinc|h-5"]);
  });

  it("stands for an entity that remembers no row, as after an upgrade", async () => {
    const graph = await decidedShop();
    await api.services.db
      .$executeRaw`UPDATE entities SET last_row = NULL FROM graphs WHERE graphs.id = graph_id AND graphs.key = ${graph}`;
    await load(graph, FEED);
    await load(graph, FEED);
    expect((await entitiesOf(graph)).slice(0, 2)).toEqual(DECIDED.slice(0, 2));
  });

  it("can be made in an exported sheet", async () => {
    const graph = await decidedShop();
    await load(graph, String(await api.export(graph, "entities")).replace("Oak,", "Oak,f-2"));
    await load(graph, FEED);
    expect(await entitiesOf(graph)).toEqual(DECIDED.with(1, "b|Peg|Oak|f-2"));
  });

  it("outlives a row with no key", async () => {
    const graph = await api.createGraph(SHOP);
    const feed = "name,concepts\nMug,h-3\nMug,h-4";
    await load(graph, feed);
    const { entities } = await api.graph(graph, "entities { nodes { id } }");
    await api.commit("unlinkEntity", { entityId: entities.nodes[0].id, conceptId: await api.conceptId(graph, "h-3") });
    await load(graph, feed);
    expect(await entitiesOf(graph)).toEqual(["|Mug||h-4"]);
  });

  it("is not mistaken for the loss of a concept, which an unchanged feed links again once it is back", async () => {
    const graph = await api.createGraph(SHOP);
    await load(graph, FEED);
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "h-5") });
    await api.import(graph, SHOP);
    await load(graph, FEED);
    expect(await entitiesOf(graph)).toContain("c|Tray|Tin|h-5");
  });
});
