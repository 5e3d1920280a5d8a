import fc from "fast-check";
import { expect, it } from "vitest";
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
