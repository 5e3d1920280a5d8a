import { zipSync } from "fflate";
import writeWorkbook from "write-excel-file/node";
import { describe, expect, it } from "vitest";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const SKOS = "http://www.w3.org/2004/02/skos/core#";
const RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"';

async function load(filename, body, options) {
  const graph = await api.createGraph();
  return { graph, ...succeeded(await api.import(graph, body, { filename, ...options })).report };
}

async function labelledEdges(graph) {
  const { concepts } = await api.graph(graph, "concepts { nodes { label parents { nodes { label } } } }");
  return concepts.nodes.map(({ label, parents }) => `${parents.nodes.map((parent) => parent.label)}>${label}`);
}

const workbook = (sheets) => writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

describe("the same tree", () => {
  it.each([
    ["a.csv", "Code,Name,Parent Code\n01,Garden,\n0101,Hoses,01\n0102,Seeds,01"],
    [
      "a.csv",
      "\ufeffCategories\r\n\r\n ID ;Description;Parent ID\r\n1;Garden;NULL\r\n;;\r\n2; Hoses ;1\r\n3;Seeds;1\r\n",
    ],
    ["a.tsv", "Name\tParent\nHoses\tgarden\nGarden\t\nSeeds\tGarden"],
    ["a.csv", "id,label,parent name\n1,Garden,\n2,Hoses,Garden\n3,Seeds,Garden"],
    ["a.csv", "```csv\nid,label,parent\n1,Garden,\n2,Hoses,1\n3,Seeds,1\n```"],
    ["a.csv", "parent,child\nGarden,Hoses\nGarden,Seeds"],
    ["a.csv", "Level 1,Level 2\nGarden,Hoses\nGarden,Seeds"],
    ["a.csv", "Tier 1,Tier 2\nGarden,\n,Hoses\n,Seeds"],
    ["a.csv", "Category,Subcategory\nGarden,Hoses\nGarden,Seeds"],
    ["a.csv", "id,path\n2,Garden > Hoses\n1,Garden\n3,Garden > Seeds"],
    [
      "a.csv",
      "Nr,Wort,Ober\n1,Garden,\n2,Hoses,1\n3,Seeds,1",
      { idColumn: "Nr", labelColumn: "wort", parentColumn: "Ober" },
    ],
    ["a.txt", "# note\nGarden>Hoses\n\nGarden>Seeds"],
    ["upload", "1 - Garden\n2 - Garden > Hoses\n3 - Garden > Seeds"],
    [
      "a.ttl",
      `@prefix : <${SKOS}> . <urn:g> a :Concept; :prefLabel "Garden"; :narrower <urn:h>, <urn:s> . <urn:h> :prefLabel "Hoses" . <urn:s> :prefLabel "Seeds" .`,
    ],
    [
      "upload",
      ["Garden", "Hoses", "Seeds"]
        .map((name) => `<urn:${name}> <${SKOS}prefLabel> "${name}" .\n<urn:${name}> <${SKOS}broader> <urn:Garden> .`)
        .join("\n"),
    ],
    [
      "a.owl",
      `<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY x "http://example.org/x#">]>
      <rdf:RDF ${RDF} xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
        <owl:Class rdf:about="&x;Garden"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/></owl:Class>
        <owl:Class rdf:about="&x;h"><rdfs:label>Hoses</rdfs:label><rdfs:subClassOf rdf:resource="&x;Garden"/></owl:Class>
        <owl:Class rdf:about="&x;Seeds"><rdfs:subClassOf rdf:resource="&x;Garden"/><rdfs:subClassOf><owl:Restriction/></rdfs:subClassOf></owl:Class>
      </rdf:RDF>`,
    ],
    [
      "a.jsonld",
      JSON.stringify({
        "@context": "https://contexts.invalid/skos",
        id: "urn:g",
        type: "Concept",
        prefLabel: "Garden",
        narrower: ["Hoses", "Seeds"].map((prefLabel) => ({ id: `urn:${prefLabel}`, type: "Concept", prefLabel })),
      }),
    ],
  ])("from %s (%#), and again without a copy", async (filename, body, options) => {
    const { graph } = await load(filename, body, options);
    expect(await labelledEdges(graph)).toEqual([">Garden", "Garden>Hoses", "Garden>Seeds"]);
    expect((await api.import(graph, body, { filename, ...options })).report).toMatchObject({
      created: 0,
      updated: 0,
      unchanged: 3,
    });
  });

  it("from a workbook, whose other sheets are named", async () => {
    const data = [
      ["Our tree"],
      ["id", "name", "parent"],
      ["007", "Garden", null],
      [1.1, "Hoses", "007"],
      [3, "Seeds", "007"],
    ];
    const { graph, warnings } = await load("a.xlsx", await workbook({ Notes: [["Read me"]], Tree: data }));
    expect(await api.edges(graph)).toEqual(["007>1.1", "007>3"]);
    expect(warnings[0].message).toMatch(/not kept: "Notes"/);
  });
});

it("reads entities, documents and terms from workbooks too", async () => {
  const file = await workbook({ Sheet1: [["Export"], [" Name ", "TEXT"], ["Ada", "Ada wrote notes."]] });
  for (const kind of ["entities", "documents", "terms"]) expect((await load("a.xlsx", file, { kind })).created).toBe(1);
});

it.each([
  ["a.pdf", "%PDF-1.7\nstream", /format is not known/],
  ["a.csv", "", /is empty/],
  ["a.csv", "x,y\n1,2", /no header row/],
  ["a.csv", "id,name,name\n1,a,b", /Two columns are called "name"/],
  ["a.txt", new Array(201).fill("a").join(" > "), /limit of 200 levels/],
  ["a.ttl", `@prefix : <${SKOS}> .\n<urn:a> a :Concept ;\n oops`, /not valid Turtle.*line 3/],
  ["a.html", "<!DOCTYPE html><html></html>", /not RDF\/XML/],
  ["a.rdf", `<!DOCTYPE r [<!ENTITY x SYSTEM "other.txt">]><rdf:RDF ${RDF}>&x;</rdf:RDF>`, /entity "x" is external/],
  ["a.rdf", `<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><rdf:RDF ${RDF}/>`, /entity "b" is external, nested/],
  ["a.rdf", `<rdf:RDF ${RDF}>${"<rdf:Description><rdf:value>".repeat(150)}`, /200 levels of nesting/],
  ["a.rdf", `<rdf:RDF ${RDF}><rdf:Description>`, /ends before its tags are closed/],
  ["a.jsonld", `${'{"a":'.repeat(300)}1${"}".repeat(300)}`, /200 levels of nesting/],
  [
    "a.xlsx",
    zipSync({ "xl/worksheets/sheet1.xml": new Uint8Array(101 << 20) }, { level: 1 }),
    /unpacks to more than the limit/,
  ],
  ["a.xlsx", zipSync({ "word/document.xml": new Uint8Array(9) }), /cannot be read as XLSX/],
])("refuses %s (%#), and writes nothing", async (filename, body, message) => {
  const graph = await api.createGraph();
  expect((await api.import(graph, body, { filename })).error).toMatch(message);
  expect((await api.graph(graph)).revision).toBe(0);
});

it("reports what an edited file no longer has, removes it only when asked, and can rehearse that", async () => {
  const { graph } = await load("a.csv", "id,parent,label,synonyms\na,,A,x\nb,a,B,\nc,a,C,");
  const id = await api.conceptId(graph, "b");
  const edited = "id,parent,label\na,b,A\nb,,Bee";
  const missing = { concepts: 1, edges: 1, texts: 1, removed: true };
  expect((await api.import(graph, edited, { prune: true, dryRun: true })).report).toMatchObject({
    updated: 2,
    missing,
  });
  expect(await api.graph(graph)).toEqual({ conceptCount: 3, edgeCount: 2, revision: 1 });

  const { warnings } = (await api.import(graph, edited, { parents: "add" })).report;
  expect(warnings).toMatchObject([{ message: expect.stringMatching(/lacks 1 concept \(such as "C"\)/) }, { line: 2 }]);
  expect(await api.edges(graph)).toEqual(["a>b", "a>c"]);
  await api.import(graph, edited, { prune: true });
  expect(await api.edges(graph)).toEqual(["b>a"]);
  expect(await api.concept(graph, "b", "id label")).toEqual({ id, label: "Bee" });
  expect((await api.import(graph, "id,parent,label\na,,A\nb,,Bee", { parents: "add" })).report.warnings).toMatchObject([
    { message: "The file lacks 1 edge of the graph. Nothing is removed." },
  ]);
});

it("same-label-two-branches", async () => {
  const file = readCase("same-label-two-branches", "input.txt");
  const { graph } = await load("input.txt", file);
  expect(await api.graph(graph, "conceptCount edgeCount roots { totalCount }")).toEqual({
    conceptCount: 6,
    edgeCount: 4,
    roots: { totalCount: 2 },
  });
  const { search } = await api.graph(graph, 'search(text: "Hooks") { nodes { paths { label } } }');
  expect(search.nodes.map(({ paths }) => paths.map(([root]) => root.label))).toEqual([["Kitchen"], ["Garage"]]);
  expect(await api.edges((await load("copy.txt", await api.export(graph, "paths"))).graph)).toEqual(
    await api.edges(graph),
  );
  expect(await api.edges((await load("input.txt", file, { identity: "label" })).graph)).toEqual([
    "Accessories>Hooks",
    "Garage>Accessories",
    "Kitchen>Accessories",
  ]);
});

it("parent-id-vs-tiers", async () => {
  const file = readCase("parent-id-vs-tiers", "input.tsv");
  const { graph, created, warnings } = await load("input.tsv", file);
  expect([created, await api.edges(graph)]).toEqual([4, ["G1>G2", "G1>G3"]]);
  expect(warnings).toEqual([
    { line: 4, message: expect.stringMatching(/under "Garden".*under "Watering". The parent id wins/) },
    { line: 5, message: expect.stringMatching(/its own parent/) },
  ]);
  expect(await api.edges((await load("input.tsv", file, { hierarchy: "levels" })).graph)).toEqual([
    "G1>G2",
    "G1>G4",
    "G2>G3",
  ]);
});

it("language-tags", async () => {
  const { graph, warnings } = await load("input.ttl", readCase("language-tags", "input.ttl"));
  expect(warnings).toEqual([{ line: 7, message: expect.stringMatching(/t\/d" has no label/) }]);
  const served = async (language) => {
    const { concepts } = await api.graph(
      graph,
      `concepts { nodes { label(language: "${language}") labelLanguage(language: "${language}") } }`,
    );
    return concepts.nodes.map(({ label, labelLanguage }) => `${label}@${labelLanguage}`);
  };
  expect(await served("en")).toEqual(["d@null", "Ônibus@pt-BR", "Torches@en-GB", "USB-C@null"]);
  expect(await served("de-AT")).toContain("Taschenlampen@de");
  expect(await served("pt-br")).toContain("Ônibus@pt-BR");
  expect(await served("pt-PT")).toContain("Autocarros@pt-PT");
  expect(String(await api.export(graph, "turtle"))).toMatch(/"Torches"@en-gb.*"USB-C";/is);
});

it("obo-braces", async () => {
  const { graph, created } = await load("input.obo", readCase("obo-braces", "input.obo"));
  expect([created, await api.edges(graph)]).toEqual([3, ["EX:1>EX:2"]]);
  expect(await api.concept(graph, "EX:2", "label synonyms")).toEqual({
    label: "bolt-{metric}-long",
    synonyms: ['3" bolt'],
  });
  expect(await api.concept(graph, "EX:3", "deprecated replacedBy { key }")).toEqual({
    deprecated: true,
    replacedBy: { key: "EX:2" },
  });
  expect((await api.graph(graph, "roots { nodes { key } }")).roots.nodes).toEqual([{ key: "EX:1" }]);
});

it("retired-concept-still-offered", async () => {
  // The case's two concepts are too few to train on, so they get company.
  const { graph } = await load("v1.ttl", readCase("retired-concept-still-offered", "v1.ttl"));
  const [media, tape] = ["media", "tape"].map((name) => `http://example.org/t/${name}`);
  const company = "books films radio records comics maps posters games slides papers".split(" ");
  await api.import(graph, ["id,parent,label", ...company.map((name) => `${name},${media},${name}`)].join("\n"));
  await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1 } });
  const suggest = async () =>
    (
      await api.ask(
        "suggestParents",
        { graph, label: "Blank video tapes", limit: 20 },
        "suggestions { id parent { key } }",
      )
    ).suggestions;
  const old = (await suggest()).find(({ parent }) => parent.key === tape);
  const id = await api.conceptId(graph, tape);

  await api.import(graph, readCase("retired-concept-still-offered", "v2.ttl"), { filename: "v2.ttl" });
  expect(await api.concept(graph, tape, "id replacedBy { label }")).toEqual({
    id,
    replacedBy: { label: "Archive formats" },
  });
  expect((await suggest()).map(({ parent }) => parent.key)).not.toContain(tape);
  expect((await api.concept(graph, media, "childCount")).childCount).toBe(company.length + 1);
  const { userErrors } = await api.mutate("approveSuggestions", { ids: [old.id] });
  expect(userErrors).toMatchObject([{ code: "STALE", message: expect.stringContaining('"Archive formats"') }]);
  expect(
    await api.graph(
      graph,
      'conceptCount search(text: "video") { totalCount } model(kind: PARENT_RANKER) { drift { changes } }',
    ),
  ).toEqual({
    conceptCount: company.length + 3,
    search: { totalCount: 0 },
    model: { drift: { changes: 1 } },
  });
});
