import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { Readable } from "node:stream";
import { Warnings } from "../../src/formats/records.js";
import { SourceFile } from "../../src/formats/source-file.js";
import { readTerms } from "../../src/formats/terms.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const TREE = "id,parent,label,definition\na,,Garden,Outside\nb,a,Hoses,Tubes\nc,,Kitchen,\nb,c,Hoses,";

const load = async (graph, body, options) =>
  succeeded(await api.import(graph, body, { filename: "a.csv", ...options })).report;
const exported = async (graph) => String(await api.export(graph, "csv"));

describe("a partial sheet", () => {
  it.each([
    ["id,definition\nb,Long tubes", "Hoses,Long tubes"],
    ["id,description\na,Outside\nb,Long tubes\nc,Kitchen", "Hoses,Long tubes"],
    ["id,exactMatch\nb,urn:x:1", "Hoses,Tubes,urn:x:1"],
    ["id,label@de\na,\nb,Schläuche\nc,", "Hoses,Tubes,Schläuche"],
    ["id,synonyms\nb,Pipes", "Hoses,Tubes,Pipes"],
    ["id,label\na,Garden\nb,Pipes\nc,Kitchen", "Pipes,Tubes"],
  ])("%j changes only that", async (sheet, row) => {
    const graph = await api.createGraph(TREE);
    const { warnings, ...counts } = await load(graph, sheet, { parents: "replace" });
    expect(counts).toMatchObject({ created: 0, updated: 1, missing: { concepts: 0, edges: 0, texts: 0 } });
    expect(warnings).toHaveLength(sheet.includes("description") ? 1 : 0);
    expect(await exported(graph)).toContain(`b,a,${row}`);
    expect(await api.edges(graph)).toEqual(["a>b", "c>b"]);
  });

  it("removes no label when it prunes", async () => {
    const graph = await api.createGraph(TREE);
    await load(graph, "id,description\na,Garden\nb,Long tubes\nc,Kitchen", { prune: true });
    expect(await exported(graph)).toMatch(/a,,Garden,Outside\s+b,a,Hoses,Long tubes/);
  });

  it("prunes no concept when its ids happen to be codes", async () => {
    const graph = await api.createGraph("id,label\n01,Garden\n01.1,Hoses\n02,Kitchen");
    await load(graph, "id,description\n01,Outside\n01.1,Tubes", { prune: true });
    expect(await api.graph(graph)).toMatchObject({ conceptCount: 3, edgeCount: 1 });
  });

  it("creates no concept without a label", async () => {
    const graph = await api.createGraph(TREE);
    expect(await load(graph, "id,definition\nb,Long\nz,Lost")).toMatchObject({ created: 0, warnings: [{ line: 3 }] });
  });
});

describe("a label edited in an exported sheet applies", () => {
  it("on a concept's second row", async () => {
    const graph = await api.createGraph(TREE);
    await load(graph, (await exported(graph)).replace("b,c,Hoses", "b,c,Pipes"));
    expect(await api.concept(graph, "b", "label")).toEqual({ label: "Pipes" });
  });

  it("in the plain column of a graph with language tags", async () => {
    const graph = await api.createGraph("id,label@en,label@de\na,Garden,Garten");
    await load(graph, (await exported(graph)).replace("a,,,", "a,,Yard,"));
    expect(await api.concept(graph, "a", 'label german: label(language: "de")')).toEqual({
      label: "Yard",
      german: "Garten",
    });
  });
});

it.each(["terms", "entities", "documents"])("reads %s in Excel's encodings", async (kind) => {
  for (const encoding of ["windows-1252", "utf-16"]) {
    const file = iconv.encode("name\ttext\nPâtisserie\tCrème brûlée et éclairs.", encoding);
    const { created, warnings } = await load(await api.createGraph(), file, { kind });
    expect(created).toBe(1);
    if (encoding !== "utf-16") expect(JSON.stringify(warnings)).toContain("Pâtisserie");
  }
});

it.each([
  ["Hoses\nRakes", ["Hoses", "Rakes"], /no header/],
  ['Hoses\n"Nuts, bolts"', ["Hoses", "Nuts, bolts"], /no header/],
  ["Hoses\nNuts, bolts\nRakes", ["Hoses", "Nuts, bolts", "Rakes"], /Each line is one term/],
  ["Hoses;Long, soft tubes\nRakes;Tools", ["Hoses: Long, soft tubes", "Rakes: Tools"], /column 2 their definitions/],
  ["sep=,\nHoses\n1,000 nails\nRakes", ["Hoses", "1,000 nails", "Rakes"], /Each line is one term/],
  ["1,Hoses\n2,Rakes", ["Hoses", "Rakes"], /Column 2 holds the terms/],
  ["Author\nYear\nPages\nTitle\nIssue", ["Author", "Year", "Pages", "Title", "Issue"], /no header/],
  ["Author\nTitle\nIssue", ["Issue"], /headerRow=0/],
  ["Author\nTitle\nIssue", ["Author", "Title", "Issue"], /^$/, { headerRow: 0 }],
])("reads the list of terms %j", async (text, expected, note, options = {}) => {
  const warnings = new Warnings();
  const terms = await readTerms(await SourceFile.open("a.csv", Readable.from([Buffer.from(text)])), warnings, options);
  expect(terms.map(({ label, definition }) => (definition ? `${label}: ${definition}` : label))).toEqual(expected);
  expect(
    warnings
      .list()
      .map(({ message }) => message)
      .join(),
  ).toMatch(note);
});
