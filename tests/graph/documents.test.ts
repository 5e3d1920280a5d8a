import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

const DRINKS = "id,label,parent\ndrink,Drink,\ntea,Tea,drink\ngreen,Green tea,tea\ncoffee,Coffee,drink\nfood,Food,";

async function library(rows, language = "en") {
  const graph = await api.createGraph(DRINKS, language);
  await api.importLines(graph, "documents", rows);
  return graph;
}

const keysOf = ({ nodes }) => nodes.map(({ key }) => key);
const read = async (graph, key, fields = "id") =>
  (await api.graph(graph, `document(key: "${key}") { ${fields} }`)).document;
const tagsOf = async (graph, key) => keysOf((await read(graph, key, "concepts { nodes { key } }")).concepts);
const valuesOf = async (graph, key) =>
  Object.fromEntries(
    (await read(graph, key, "attributes { name value }")).attributes.map(({ name, value }) => [name, value]),
  );
const search = async (graph, text) =>
  keysOf((await api.graph(graph, `documents(search: ${JSON.stringify(text)}) { nodes { key } }`)).documents);
const tag = async (mutation, graph, key, concept) =>
  api.commit(
    mutation,
    { documentId: (await read(graph, key)).id, conceptId: await api.conceptId(graph, concept) },
    "change { id }",
  );
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id });

describe("tags", () => {
  const ROWS = [
    { id: "a", title: "Sencha", text: "One.", concepts: ["green", "Drink > Tea"] },
    { id: "b", title: "Assam", text: "Two.", concepts: ["tea", "Food"] },
    { id: "c", text: "Three." },
  ];

  test("list documents under a concept at any depth, each once", async () => {
    const graph = await library(ROWS);
    const drink = await api.concept(
      graph,
      "drink",
      "own: documents { totalCount } documents(subtree: true) { nodes { key } }",
    );
    expect([drink.own.totalCount, keysOf(drink.documents)]).toEqual([0, ["b", "a"]]);
    expect(keysOf((await api.graph(graph, "documents(untagged: true) { nodes { key } }")).documents)).toEqual(["c"]);
  });

  test("follow a merge and a deletion, and come back when those are undone", async () => {
    const graph = await library(ROWS);
    const [green, tea, coffee] = await Promise.all(["green", "tea", "coffee"].map((key) => api.conceptId(graph, key)));
    const merge = await api.commit("mergeConcept", { conceptId: tea, intoId: coffee }, "change { id }");
    expect(await tagsOf(graph, "a")).toEqual(["coffee", "green"]);
    await undo(merge);
    const deletion = await api.commit(
      "deleteConcept",
      { conceptId: green },
      "change { id effects { nodes { title } } }",
    );
    expect(deletion.change.effects.nodes).toContainEqual({ title: "Sencha tagged with Green tea" });
    expect(await tagsOf(graph, "a")).toEqual(["tea"]);
    await undo(deletion);
    expect(await tagsOf(graph, "a")).toEqual(["green", "tea"]);
  });

  test("stay with a deprecated concept until the quality report moves them", async () => {
    const graph = await library(ROWS);
    const ids = { conceptId: await api.conceptId(graph, "food"), replacementId: await api.conceptId(graph, "coffee") };
    await api.commit("deprecateConcept", ids);
    const { quality } = await api.graph(graph, "quality { findings { nodes { id message } } }");
    const finding = quality.findings.nodes.find(({ message }) => message.includes("has 1 document"));
    await api.commit("mendFinding", { graph, findingId: finding.id });
    expect(await tagsOf(graph, "b")).toEqual(["coffee", "tea"]);
  });

  test("relate documents, by rarer and deeper concepts first", async () => {
    const tags = {
      own: ["food", "green", "drink"],
      common: ["drink"],
      other: ["drink"],
      rare: ["food"],
      deep: ["green"],
      none: ["coffee"],
    };
    const graph = await library(Object.entries(tags).map(([id, concepts]) => ({ id, text: id, concepts })));
    const { related } = await read(graph, "own", "related(first: 3) { nodes { key } pageInfo { endCursor } }");
    const rest = await read(graph, "own", `related(after: "${related.pageInfo.endCursor}") { nodes { key } }`);
    expect([...keysOf(related), ...keysOf(rest.related)]).toEqual(["deep", "rare", "common", "other"]);
  });
});

describe("editing", () => {
  test("creates, updates and undoes, and refuses what was not seen", async () => {
    const graph = await api.createGraph(DRINKS);
    const attributes = [{ name: "date", value: "5 March 2024" }];
    const input = { graph, key: "a", text: "Hot water.", conceptIds: [await api.conceptId(graph, "tea")], attributes };
    const { document, change } = await api.commit(
      "createDocument",
      input,
      'change { revision } document { id attribute(name: "date") { type value } }',
    );
    expect(document.attribute).toEqual({ type: "DATE", value: "2024-03-05" });
    expect((await api.mutate("createDocument", input)).userErrors).toMatchObject([{ code: "DUPLICATE" }]);

    const edit = { documentId: document.id, text: "Cold milk.", conceptIds: [], seenRevision: change.revision };
    const edited = await api.commit("updateDocument", edit, "change { id }");
    expect([await search(graph, "water"), await search(graph, "milk"), await tagsOf(graph, "a")]).toEqual([
      [],
      ["a"],
      [],
    ]);
    expect((await api.mutate("updateDocument", edit)).userErrors).toMatchObject([{ code: "CONFLICT" }]);
    await undo(edited);
    expect([await search(graph, "water"), await tagsOf(graph, "a")]).toEqual([["a"], ["tea"]]);

    const unclear = await api.mutate("updateDocument", {
      documentId: document.id,
      attributes: [{ name: "date", value: "3/5/2024" }],
    });
    expect(unclear.userErrors[0].message).toMatch(/could be 2024-05-03 or 2024-03-05/);
    const foreign = { documentId: document.id, conceptId: await api.conceptId(await api.createGraph(DRINKS), "tea") };
    expect((await api.mutate("linkDocument", foreign)).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
  });

  test("an attribute's values go with it, and the next import brings them back", async () => {
    const rows = [{ id: "a", text: "One.", author: "Lu Yu" }];
    const graph = await library(rows);
    const retyped = await api.mutate("declareAttribute", { graph, holder: "DOCUMENT", name: "author", type: "DATE" });
    expect(retyped.userErrors[0].message).toMatch(/the document "a" would not fit/);
    await api.commit("removeAttribute", { graph, holder: "DOCUMENT", name: "author" });
    expect(await valuesOf(graph, "a")).toEqual({});
    await api.importLines(graph, "documents", rows);
    expect(await valuesOf(graph, "a")).toEqual({ author: "Lu Yu" });
  });
});

describe("search", () => {
  test("finds every word in any form, a title first", async () => {
    const graph = await library([
      { id: "a", title: "Ports", text: "The cities of the coast trade in tea, says the WHO." },
      { id: "b", title: "A city", text: "Its café sells green/black tea." },
    ]);
    const wanted = {
      city: ["b", "a"],
      "tea trading": ["a"],
      CAFE: ["b"],
      black: ["b"],
      who: ["a"],
      '"tea trade"': [],
      "coa*": ["a"],
      "':* & !": [],
    };
    for (const [text, keys] of Object.entries(wanted)) expect(await search(graph, text), text).toEqual(keys);
  });

  test("reads German, also after a change of language", async () => {
    const graph = await library([{ id: "a", text: "Die Häuser an der Straße lehren Quantenmechanik." }]);
    expect(await search(graph, "Haus")).toEqual([]);
    await api.commit("changeGraphLanguage", { graph, language: "de" });
    for (const text of ["Haus", "STRASSEN", "quanten"]) expect(await search(graph, text), text).toEqual(["a"]);
  });

  test("reads Chinese", async () => {
    const rows = [
      { id: "a", text: "玻尔研究量子力学，用iPhone拍照。" },
      { id: "b", text: "学生的力量和孩子。" },
    ];
    const graph = await library(rows, "zh");
    for (const text of ["量子", "力学 玻尔", "iphone"]) expect(await search(graph, text), text).toEqual(["a"]);
  });

  test("finds any phrase of a text at the limit, and no part of a word", async () => {
    const words = Array.from({ length: 111_111 }, (_, index) => `w${1_000_000 + index}`);
    const graph = await library([{ id: "a", text: words.join(" ") }]);
    expect(await search(graph, `${words[0]} ${words.at(-1)}`)).toEqual(["a"]);
    // The first passage ends within these words.
    for (const start of [443, 444, 465, 466])
      expect(await search(graph, `"${words.slice(start, start + 3).join(" ")}"`)).toEqual(["a"]);
    for (const piece of [words[444].slice(4), words[466].slice(0, 6)]) expect(await search(graph, piece)).toEqual([]);
  });
});

describe("importing", () => {
  const load = async (graph, body, filename, options) =>
    succeeded(await api.import(graph, body, { kind: "documents", filename, ...options })).report;

  test.each([
    [
      "a.csv",
      "ID;Headline;Body;Tags;Author;Link;Date\na;Tea;Hot.;Green tea, food;Lu Yu;https://example.org;25/03/2024",
    ],
    [
      "a.json",
      JSON.stringify(
        {
          articles: [
            {
              id: "a",
              title: { rendered: "Tea" },
              content: "<p>Hot.</p>",
              concepts: [{ key: "green" }, "food"],
              authors: [{ name: "Lu Yu" }],
              url: "https://example.org",
              date: "2024-03-25T10:00",
            },
          ],
        },
        null,
        2,
      ),
    ],
  ])("reads the concepts and the usual attributes of %s", async (filename, body) => {
    const graph = await api.createGraph(DRINKS);
    expect(await load(graph, body, filename)).toMatchObject({ created: 1, warnings: [] });
    expect(await read(graph, "a", "title text")).toEqual({ title: "Tea", text: "Hot." });
    expect(await tagsOf(graph, "a")).toEqual(["food", "green"]);
    expect(await valuesOf(graph, "a")).toEqual({ author: "Lu Yu", url: "https://example.org", date: "2024-03-25" });
  });

  test("keeps other columns when asked, and reads the columns that are named", async () => {
    const graph = await api.createGraph(DRINKS);
    const body = "nr,story,desk,pages,notes\na,Hot.,Tea,3,x";
    const options = { idColumn: "nr", definitionColumn: "story", conceptColumn: "desk", attributes: "pages" };
    expect((await load(graph, body, "a.csv", options)).warnings).toEqual([
      { line: 1, message: 'These columns are not kept: "notes".' },
    ]);
    expect([await tagsOf(graph, "a"), await valuesOf(graph, "a")]).toEqual([["tea"], { pages: "3" }]);
    await expect(load(graph, body, "a.csv", { ...options, conceptColumn: "dsk" })).rejects.toThrow(/no column "dsk"/);
  });

  test("one Markdown file is one document, found again by its name", async () => {
    const graph = await api.createGraph();
    await load(graph, "# Tea\n\nOne.\n\nTwo.", "tea.md");
    expect(await load(graph, "# Tea\n\nOne.\n\n*Three*.", "tea.md")).toMatchObject({ created: 0, updated: 1 });
    expect(await read(graph, "tea.md", "title text")).toEqual({ title: "Tea", text: "One.\n\nThree." });
  });

  test("an unchanged row undoes nothing that a person did, and a changed one keeps their tags", async () => {
    const row = { id: "a", title: "Old", text: "One.", author: "A", concepts: ["tea", "food"] };
    const graph = await library([row]);
    await tag("unlinkDocument", graph, "a", "tea");
    await tag("linkDocument", graph, "a", "coffee");
    await api.commit("updateDocument", {
      documentId: (await read(graph, "a")).id,
      title: "Mine",
      attributes: [{ name: "author", value: "B" }],
    });
    const before = await api.graph(graph);
    expect((await api.importLines(graph, "documents", [row])).report).toMatchObject({ unchanged: 1 });
    expect(await api.graph(graph)).toEqual(before);

    await api.importLines(graph, "documents", [{ ...row, text: "Two.", concepts: ["green"] }]);
    expect(await tagsOf(graph, "a")).toEqual(["coffee", "green"]);
    expect([await read(graph, "a", "title text"), await valuesOf(graph, "a")]).toEqual([
      { title: "Mine", text: "Two." },
      { author: "B" },
    ]);
  });

  test("an unknown concept costs no tag, and is linked once the graph has it", async () => {
    const graph = await library([{ id: "a", text: "One.", concepts: ["tea"] }]);
    const rows = ["a", "b"].map((id) => ({ id, text: "One.", concepts: ["Juice"] }));
    const { report } = await api.importLines(graph, "documents", rows);
    expect(report.warnings).toEqual([
      { line: 1, message: 'No concept has the label "Juice". It is left out, in 2 rows.' },
    ]);
    expect(await tagsOf(graph, "a")).toEqual(["tea"]);
    await api.commit("createConcept", { graph, key: "juice", label: "Juice" });
    await api.importLines(graph, "documents", rows);
    expect(await tagsOf(graph, "a")).toEqual(["juice"]);
  });

  test("the export imports with no change, and it and the archive carry everything to another graph", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'a茶🎁 \n\t",;=<&', "<p>b</p>", "&amp;", "\r\n"), minLength: 1 })
      .map((end) => `<p>${end}</p>`);
    const rows = fc.sample(
      fc.record({ title: text, text, author: text, concepts: fc.subarray(["tea", "green", "food"]) }),
      { seed: 1, numRuns: 30 },
    );
    const graph = await library(
      rows.map((row, index) => ({ ...row, id: index, text: `.${row.text}`, "attribute:Pages:number": index })),
    );
    await api.commit("createDocument", { graph, text: "<p>As it is.</p>" });
    await tag("linkDocument", graph, "0", "coffee");
    const [lines, before] = [await api.export(graph, "documents"), await api.graph(graph)];
    expect(await load(graph, lines, "a.jsonl")).toMatchObject({ unchanged: 31, warnings: [] });
    expect(await api.graph(graph)).toEqual(before);

    const [copy, restored] = [await api.createGraph(DRINKS), await api.createGraph()];
    await load(copy, lines, "a.jsonl");
    succeeded(await api.import(restored, await api.export(graph, "archive"), { kind: "archive" }));
    for (const other of [copy, restored]) expect(String(await api.export(other, "documents"))).toBe(String(lines));
    expect(await search(restored, '"as it is"')).toHaveLength(1);
  });
});
