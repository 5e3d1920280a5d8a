import fc from "fast-check";
import { expect, test } from "vitest";
import { foldName } from "../../src/common/names.js";
import { MentionFinder } from "../../src/ml/sets/mentions.js";
import { readCase } from "../support/cases.js";
import { useServer } from "../support/server.js";

const api = useServer();
const load = (graph, body, filename) => api.import(graph, body, { kind: "documents", filename });
const documents = async (graph, fields = "title text") =>
  (await api.graph(graph, `documents { nodes { ${fields} } }`)).documents.nodes;

test.each([
  ["a.jsonl", '{"text": "One, two."}\n\n{"text": "Three\\nfour."}'],
  ["a.json", '```json\n// Saved today\n[\n{"text": "One, two."},\n{"text": "Three\\nfour."}]\n```'],
  ["a.jsonl", '# Saved today\n{"text": "One, two."}\n{"text": "Three\\nfour."}'],
  ["a.csv", '\ufeffText\r\n"One, two."\r\n\r\n"Three\r\nfour."\r\n'],
  ["upload", 'text\n"One, two."\n"Three\nfour."'],
  ["a.txt", "One, two.\nThree\nfour.\n"],
  ["a.txt", "  One, two.\r\n\r\n\r\nThree\r\nfour."],
])("reads %s", async (filename, body) => {
  const graph = await api.createGraph();
  expect((await load(graph, body, filename)).report).toMatchObject({ created: 2, warnings: [] });
  expect((await documents(graph)).map(({ text }) => text)).toEqual(["One, two.", "Three\nfour."]);
  expect((await load(graph, body, filename)).report).toMatchObject({ created: 0, unchanged: 2 });
});

test("updates by id, and warns of an id that repeats and a row with no text", async () => {
  const graph = await api.createGraph();
  await load(graph, "id,title,text\n1,A,old\n2,B,same", "a.csv");
  const { report } = await load(graph, "id,title,text\n1,A,new\n2,B,same\n1,A,again\n3,C,", "a.csv");
  expect(report).toMatchObject({ created: 0, updated: 1, unchanged: 1, warnings: [{ line: 4 }, { line: 5 }] });
  expect(await documents(graph)).toEqual([
    { title: "A", text: "new" },
    { title: "B", text: "same" },
  ]);
});

test.each([
  ['{"text": "fine"}\n{"text": ', /Line 2: This is not valid JSON/],
  ['{"text": "fine"}\n{"text": ["a"]}', /Line 2: "text" must be text/],
  [JSON.stringify({ text: "a".repeat(1_000_001) }), /Line 1: .*the limit is 1000000/],
])("refuses a bad line and writes nothing (%#)", async (body, message) => {
  const graph = await api.createGraph();
  expect(await load(graph, body, "a.jsonl")).toMatchObject({ status: "FAILED", error: expect.stringMatching(message) });
  expect(await documents(graph)).toEqual([]);
});

test("deletes some documents, or all", async () => {
  const graph = await api.createGraph();
  await load(graph, "One.\nTwo.\nThree.", "a.txt");
  const [{ id }] = await documents(graph, "id");
  expect((await api.commit("deleteDocuments", { graph, ids: [id] }, "deletedCount")).deletedCount).toBe(1);
  expect((await api.mutate("deleteDocuments", { graph })).userErrors[0].code).toBe("INVALID");
  expect((await api.commit("deleteDocuments", { graph, all: true }, "deletedCount")).deletedCount).toBe(2);
});

test("span-offsets: mentions are UTF-16 spans of the stored text, and follow it when it changes", async () => {
  const { concepts, entities } = readCase("span-offsets", "input.json");
  const graph = await api.createGraph();
  await api.importLines(
    graph,
    "entities",
    concepts.map((name) => ({ name })),
  );
  await api.importLines(
    graph,
    "documents",
    entities.map(({ key, description }) => ({ id: key, text: description })),
  );
  const spans = async () => {
    await api.marked(graph);
    const nodes = await documents(graph, "key text mentions { nodes { before span { start end text } after } }");
    for (const { text, mentions } of nodes) {
      for (const { before, span, after } of mentions.nodes) expect(before + span.text + after).toBe(text);
    }
    const offsets = ({ span }) => [span.start, span.end];
    return Object.fromEntries(nodes.map(({ key, mentions }) => [key, mentions.nodes.map(offsets).join(" ")]));
  };
  expect(await spans()).toEqual({
    emoji: "11,17",
    zwj: "15,22",
    "lowercase-grows": "6,12",
    "cjk-adjacent": "3,5 5,7",
    decomposed: "0,5 6,12",
    "no-match": "",
  });
  await api.importLines(graph, "documents", [{ id: "emoji", text: "A teapot" }]);
  expect(await spans()).toMatchObject({ emoji: "2,8", zwj: "15,22" });
});

test("a mention is the longest name there, in a fitting case", () => {
  const names = ["York", "New York", "New York Times", "Turkey", "turkey", "May"];
  const found = new MentionFinder(names).mentions("The New York Times may say that Turkey sells turkey to York.");
  expect(found.map(({ name }) => names[name])).toEqual(["New York Times", "Turkey", "turkey", "York"]);
});

test("mentions never overlap, and each spells its name", () => {
  const phrase = (maxLength) =>
    fc
      .array(fc.constantFrom("a", "İ", "é", "e\u0301", "茶", "𠮷", "🎁", " ", "-"), { maxLength })
      .map((all) => all.join(""));
  const property = fc.property(fc.array(phrase(3)), phrase(30), (names, text) => {
    let reached = 0;
    for (const { name, start, end } of new MentionFinder(names).mentions(text)) {
      expect(start).toBeGreaterThanOrEqual(reached);
      expect(foldName(text.slice(start, (reached = end)))).toBe(foldName(names[name]));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
