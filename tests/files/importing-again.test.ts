import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parentLists, SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const HEADER = "id,parent,label\n";
const SHOP = `${HEADER}food,,Food\nfruit,food,Fruit\nveg,food,Vegetables\ntomato,veg,Tomato`;
const SHOP_EDGES = ["food>fruit", "food>veg", "veg>tomato"];
const SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n";

const reportOf = async (graph, file, options = {}) => succeeded(await api.import(graph, file, options)).report;

async function dryRun(graph, file, options = {}) {
  const { id } = await api.import(graph, file, { dryRun: true, ...options });
  const changes = ["created", "changed", "moved", "removed"].map(
    (name) => `${name} { count examples { key description } }`,
  );
  const preview = `preview { ${changes.join(" ")} rootCount tree { label depth childCount isNew } }`;
  return (await api.job(id, `... on ImportJob { report { ${preview} } }`)).report.preview;
}

describe("parents", () => {
  it("moves the concepts that the file names, where parents=add adds a parent", async () => {
    const graph = await api.createGraph(SHOP);
    await reportOf(graph, `${HEADER}tomato,fruit,Tomato`, { parents: "add" });
    expect(await api.edges(graph)).toEqual(["food>fruit", "food>veg", "fruit>tomato", "veg>tomato"]);
    expect(await reportOf(graph, `${HEADER}tomato,fruit,Tomato`)).toMatchObject({
      updated: 1,
      missing: { edges: 0 },
    });
    expect(await api.edges(graph)).toEqual(["food>fruit", "food>veg", "fruit>tomato"]);
  });

  it("turns round the edge that a cycle left", async () => {
    const graph = await api.createGraph(`${HEADER}a,b,A\nb,a,B`);
    expect(await api.edges(graph)).toEqual(["b>a"]);
    expect((await reportOf(graph, `${HEADER}a,,A\nb,a,B`)).warnings).toEqual([]);
    expect(await api.edges(graph)).toEqual(["a>b"]);
  });

  it("leaves a concept where it is when its new parent is unknown, or below it", async () => {
    const graph = await api.createGraph(SHOP);
    const { warnings } = await reportOf(graph, `${HEADER}fruit,fod,Fruit\nveg,tomato,Vegetables`);
    expect(warnings.filter(({ line }) => line)).toHaveLength(2);
    expect(await api.edges(graph)).toEqual(SHOP_EDGES);
  });

  it("takes no parent away for a SKOS file that places nothing", async () => {
    const [a, b] = ["<urn:a> a skos:Concept ; skos:prefLabel", "<urn:b> a skos:Concept ; skos:prefLabel"];
    const graph = await api.createGraph(`${HEADER}urn:a,,A\nurn:b,urn:a,B`);
    await reportOf(graph, `${SKOS}${a} "Ah"@de . ${b} "Beh"@de .`, { filename: "de.ttl" });
    expect(await api.edges(graph)).toEqual(["urn:a>urn:b"]);
  });

  it("takes no parent away for a sheet with no column of parents", async () => {
    const graph = await api.createGraph(SHOP);
    await reportOf(graph, "id,label\nfruit,Fruits\ntomato,Tomatoes");
    expect(await api.edges(graph)).toEqual(SHOP_EDGES);
  });

  it.each([
    ["a sheet", "parent,child\nFruit,Kiwi", {}],
    ["a path list", "Fruit > Kiwi", { identity: "label" }],
    ["a list with no header", "Fruit\tKiwi", { format: "relations", columns: "parent,label" }],
  ])("leaves a concept in its place when %s has it only as another's parent", async (_, file, options) => {
    const graph = await api.createGraph("parent,child\nFood,Fruit\nFood,Fish\nFish,Kiwi");
    await reportOf(graph, file, options);
    expect(await api.edges(graph)).toEqual(["Food>Fish", "Food>Fruit", "Fruit>Kiwi"]);
  });

  it("gives the named concepts exactly the file's parents, as its preview said", async () => {
    const rowsOf = (lists, keyOf) =>
      lists.flatMap((parents, id) => (parents.length ? parents.map(keyOf) : [""]).map((parent) => [keyOf(id), parent]));
    const sheetOf = (rows) => HEADER + rows.map(([key, parent]) => `${key},${parent},${key}`).join("\n");
    const edgesOf = (rows) => rows.filter(([, parent]) => parent).map(([key, parent]) => `${parent}>${key}`);
    const parentsIn = (edges, key) => edges.filter((edge) => edge.endsWith(`>${key}`)).join();

    const property = fc.asyncProperty(parentLists, parentLists, fc.boolean(), async (first, second, prune) => {
      const firstRows = rowsOf(first, (id) => `c${id}`);
      // Numbered the other way, so that edges turn round.
      const secondRows = rowsOf(second, (id) => `c${second.length - 1 - id}`);
      const [oldKeys, named] = [firstRows, secondRows].map((rows) => new Set(rows.map(([key]) => key)));
      const graph = await api.createGraph(sheetOf(firstRows));
      const before = await api.edges(graph);
      const preview = await dryRun(graph, sheetOf(secondRows), { prune });
      const report = await reportOf(graph, sheetOf(secondRows), { prune });

      const after = await api.edges(graph);
      const untouched = prune ? [] : edgesOf(firstRows.filter(([key]) => !named.has(key)));
      expect(after).toEqual([...edgesOf(secondRows), ...untouched].sort());
      const moved = [...named].filter((key) => oldKeys.has(key) && parentsIn(before, key) !== parentsIn(after, key));
      expect(preview).toMatchObject({
        created: { count: report.created },
        changed: { count: 0 },
        moved: { count: moved.length },
        removed: { count: oldKeys.size + report.created - (await api.graph(graph)).conceptCount },
      });
    });
    await fc.assert(property, { ...SEEDED, numRuns: 8, endOnFailure: true });
  });
});

it.each(["definition", "description", "exactMatch", "label@de"])("only adds a partial sheet's %s", async (header) => {
  const graph = await api.createGraph(SHOP);
  expect(await dryRun(graph, `id,${header}\nfruit,urn:sweet`, { prune: true })).toMatchObject({
    created: { count: 0 },
    changed: { examples: [{ key: "fruit", description: expect.stringMatching(/^gains the [^;]+$/) }] },
    moved: { count: 0 },
    removed: { count: 0 },
  });
});

it("says nothing of the other concepts when a few rows are added, and never advises prune", async () => {
  const graph = await api.createGraph(SHOP);
  expect(await reportOf(graph, `${HEADER}kiwi,fruit,Kiwi\nfig,fruit,Fig`)).toMatchObject({
    missing: { concepts: 4 },
    warnings: [],
  });
  expect((await reportOf(graph, SHOP)).warnings).toEqual([
    { line: null, message: 'The file lacks 2 concepts (such as "Kiwi", "Fig") of the graph. Nothing is removed.' },
  ]);
});

it.each([
  [SHOP, { prune: true }],
  ["key,name\na,Apple", { kind: "entities" }],
])("refuses a file once the graph has changed since its preview (%#)", async (file, options) => {
  const graph = await api.createGraph(SHOP);
  const previewedRevision = async () => {
    const { id } = await api.import(graph, file, { ...options, dryRun: true });
    return (await api.job(id, "... on ImportJob { report { baseRevision } }")).report.baseRevision;
  };
  const expectedRevision = await previewedRevision();
  await api.commit("createConcept", { graph, key: "fish", label: "Fish" });
  const refused = await api.import(graph, file, { ...options, expectedRevision });
  expect(refused.error).toMatch(/changed since the preview: it is at revision 2, not 1/);
  expect(await api.graph(graph)).toMatchObject({ conceptCount: 5, revision: 2 });

  await reportOf(graph, file, { ...options, expectedRevision: await previewedRevision() });
  expect((await api.graph(graph)).revision).toBe(3);
  await api.upload(graph, file, { expectedRevision: "" }).expect(400);
});

it("points out a renamed level once, and not a branch that is simply new", async () => {
  const paths = (level) => `Food > ${level} > Citrus > Lime\nFood > ${level} > Apple`;
  const graph = await api.createGraph();
  const renames = async (file) =>
    (await reportOf(graph, file, { filename: "a.txt" })).warnings.filter(({ message }) => message.includes("renamed"));
  await renames(paths("Fruit"));
  expect(await renames("Food > Fish > Cod")).toEqual([]);
  expect(await renames(paths("Fruits"))).toEqual([
    { line: 1, message: expect.stringMatching(/"Food > Fruits" is new.*"Food > Fruit".*copied/) },
  ]);
});

it("previews a move between parents of one name with their keys", async () => {
  const file = (parent) => `${HEADER}garden,,Furniture\noffice,,Furniture\nbench,${parent},Bench`;
  const { moved } = await dryRun(await api.createGraph(file("garden")), file("office"));
  expect(moved.examples).toEqual([
    { key: "bench", description: 'was under "Furniture (garden)", now under "Furniture (office)"' },
  ]);
});

it("previews what would be created, changed, moved and removed, and only in a dry run", async () => {
  const graph = await api.createGraph(SHOP);
  const file = `${HEADER}food,,Food\nfruit,food,Fruits\ntomato,fruit,Tomato\nkiwi,fruit,Kiwi`;
  const one = (key, description) => ({ count: 1, examples: [{ key, description }] });
  expect(await dryRun(graph, file, { prune: true })).toEqual({
    created: one("kiwi", 'under "Fruits"'),
    changed: one("fruit", 'the label "Fruit" becomes "Fruits"'),
    moved: one("tomato", 'was under "Vegetables", now under "Fruits"'),
    removed: one("veg", 'was under "Food"'),
    rootCount: 1,
    tree: [
      { label: "Food", depth: 0, childCount: 1, isNew: false },
      { label: "Fruits", depth: 1, childCount: 2, isNew: false },
      { label: "Tomato", depth: 2, childCount: 0, isNew: false },
      { label: "Kiwi", depth: 2, childCount: 0, isNew: true },
    ],
  });
  expect(await api.edges(graph)).toEqual(SHOP_EDGES);
  expect(await dryRun(graph, file, { dryRun: false })).toBeNull();
});

it("keeps the preview of a large file small", async () => {
  const rows = Array.from({ length: 400 }, (_, id) => `c${id},${id < 7 ? "" : `c${(id - 7) >> 2}`},C${id}`);
  const { created, tree, rootCount } = await dryRun(await api.createGraph(), HEADER + rows.join("\n"));
  expect({ count: created.count, examples: created.examples.length, rootCount }).toEqual({
    count: 400,
    examples: 10,
    rootCount: 7,
  });
  expect(tree.length).toBeLessThan(30);
});

it("leaves deprecated concepts out of a path list, and alone when that list comes back", async () => {
  const graph = await api.createGraph("id,parent,label,deprecated\na,,A,\nold,a,Old,true\nb,old,B,\nc,a,C,");
  const paths = String(await api.export(graph, "paths"));
  expect(paths).toBe("# Format: id : path\na : A\nc : A > C\nb : B\n");
  const report = await reportOf(graph, paths, { prune: true, filename: "a.txt" });
  expect(report).toMatchObject({ created: 0, updated: 0, warnings: [] });
  expect((await api.graph(graph)).revision).toBe(1);
});

describe("a sheet of levels", () => {
  const levels = (...rows) => ["Level 1,Level 2,Level 3", ...rows].join("\n");
  const FIRST = levels("Food,Fruit,Apple", "Food,Fruit,Tomato", "Food,Veg,Leek");

  it("makes no copies of what was renamed, moved or added in the same way here", async () => {
    const graph = await api.createGraph(FIRST);
    const [fruit, veg, tomato, apple] = await Promise.all(
      ["Fruit", "Veg", "Fruit > Tomato", "Fruit > Apple"].map((path) => api.conceptId(graph, `Food > ${path}`)),
    );
    await api.commit("updateConcept", { conceptId: fruit, label: "Fruits" });
    await api.commit("moveConcept", { conceptId: tomato, fromParentId: fruit, parentId: veg });
    await api.commit("addEdge", { childId: apple, parentId: veg });
    await api.commit("createConcept", { graph, label: "Kale", parentIds: [veg] });
    const edges = await api.edges(graph);
    const edited = levels(
      "Food,Fruits,Apple",
      ...["Apple", "Tomato", "Leek", "Kale"].map((name) => `Food,Veg,${name}`),
    );
    expect(await reportOf(graph, edited, { prune: true })).toMatchObject({ created: 0, updated: 0, warnings: [] });
    expect(await api.edges(graph)).toEqual(edges);
  });

  it("gives a new concept its own key when a renamed one holds its path", async () => {
    const graph = await api.createGraph(FIRST);
    await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "Food > Fruit"), label: "Fruits" });
    const edited = `${FIRST.replaceAll("Fruit", "Fruits")}\nFood,Fruit,Fig`;
    expect(await reportOf(graph, edited)).toMatchObject({ created: 2, updated: 0 });
    expect(await reportOf(graph, edited)).toMatchObject({ created: 0, updated: 0 });
    expect(await api.concept(graph, "Food > Fruit", "label")).toEqual({ label: "Fruits" });
  });
});

it.each(["Tomatoes,Tomato", "Tomato,Tomatoes"])("keeps no old label of a concept whose rows say %s", async (labels) => {
  const file = ([first, second]) => `${HEADER}fruit,,Fruit\nveg,,Veg\ntomato,fruit,${first}\ntomato,veg,${second}`;
  const graph = await api.createGraph(file(["Tomato", "Tomato"]));
  for (const updated of [1, 0]) {
    expect(await reportOf(graph, file(labels.split(",")))).toMatchObject({
      updated,
      warnings: [{ message: '"Tomatoes" is the newer, so it replaces "Tomato", which is not kept.' }],
    });
    expect(await api.concept(graph, "tomato", "texts { value }")).toEqual({ texts: [{ value: "Tomatoes" }] });
  }
});
