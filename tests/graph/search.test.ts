import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const api = useServer();
const LABELS = [
  "Teapots",
  "Tea",
  "Green tea",
  "Steam irons",
  "Piñatas",
  "Cheddar",
  "100% cotton",
  "陶瓷茶壶",
  "茶杯",
  "Sofas",
];
let graph;

beforeAll(async () => {
  graph = await api.createGraph(["id,label", ...LABELS.map((label) => `${label},${label}`)].join("\n"));
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "Sofas"), addSynonyms: ["Couches"] });
});

async function search(text, more = "") {
  const page = await api.graph(
    graph,
    `search(text: ${JSON.stringify(text)} ${more}) { nodes { label } pageInfo { endCursor } }`,
  );
  return Object.assign(
    page.search.nodes.map(({ label }) => label),
    { cursor: page.search.pageInfo.endCursor },
  );
}

it.each([
  ["TEA", ["Tea", "Teapots", "Green tea"]],
  ["tea gre", ["Green tea"]],
  ["pinata", ["Piñatas"]],
  ["couch", ["Sofas"]],
  ["chedar", ["Cheddar"]],
  ["茶壶", ["陶瓷茶壶"]],
  ["茶", ["茶杯", "陶瓷茶壶"]],
  ["%", ["100% cotton"]],
  ["_", []],
  [" ", []],
])("finds %j", async (text, labels) => {
  expect([...(await search(text))]).toEqual(labels);
});

it("pages", async () => {
  const { cursor } = await search("tea", "first: 2");
  expect([...(await search("tea", `after: "${cursor}"`))]).toEqual(["Green tea"]);
});

it("searches by meaning", async () => {
  expect([...(await search("a kind of cheese", "mode: MEANING, first: 1"))]).toEqual(["Cheddar"]);
});

it("searches a whole branch by meaning, however much outside it is closer", async () => {
  const teas = Array.from({ length: 110 }, (_, index) => `t${index},,Tea ${index},`);
  const tools = ["tools,,Tools,", "saws,tools,Saws,", "old,tools,Old,yes", "axes,old,Axes,"];
  const shop = await api.createGraph(["id,parent,label,deprecated", ...teas, ...tools].join("\n"));
  const args = `text: "tea", mode: MEANING, subtreeId: "${await api.conceptId(shop, "tools")}"`;
  const { nodes } = (await api.graph(shop, `search(${args}) { nodes { key } }`)).search;
  expect(nodes.map(({ key }) => key).sort()).toEqual(["axes", "saws", "tools"]);
});

describe("in a thesaurus", () => {
  const THESAURUS = `@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
    :home a skos:Concept ; skos:prefLabel "Home"@en, "Haus"@de .
    :gifts a skos:Concept ; skos:prefLabel "Gifts"@en, "Geschenke"@de ; skos:altLabel "Presents"@en ; skos:broader :home .
    :poison a skos:Concept ; skos:prefLabel "Poison"@en, "Gift"@de ; skos:notation "HZ-7" .`;
  let thesaurus;
  beforeAll(async () => {
    thesaurus = await api.createGraph();
    succeeded(await api.import(thesaurus, THESAURUS, { filename: "thesaurus.ttl" }));
  });
  const matches = async (args) =>
    (
      await api.graph(thesaurus, `search(${args}) { edges { node { label } match { kind value language } } }`)
    ).search.edges.map(({ node, match }) => [node.label, match.kind, match.value, match.language].join(" ").trim());

  it.each([
    ['text: "gift"', ["Poison PREFERRED_LABEL Gift de", "Gifts PREFERRED_LABEL Gifts en"]],
    ['text: "gift", language: "en-GB"', ["Gifts PREFERRED_LABEL Gifts en"]],
    ['text: "gift", language: "de"', ["Poison PREFERRED_LABEL Gift de"]],
    ['text: "presnets"', ["Gifts ALTERNATIVE_LABEL Presents en"]],
    ['text: "presnets", language: "de"', []],
    ['text: "hz-7 "', ["Poison NOTATION HZ-7"]],
    ['text: "http://example.org/home"', ["Home KEY http://example.org/home"]],
  ])("says what matched %s", async (args, expected) => {
    expect(await matches(args)).toEqual(expected);
  });

  it("keeps to a subtree", async () => {
    const subtreeId = await api.conceptId(thesaurus, "http://example.org/home");
    expect(await matches(`text: "gift", subtreeId: "${subtreeId}"`)).toEqual(["Gifts PREFERRED_LABEL Gifts en"]);
    await expect(matches(`text: "gift", subtreeId: "${await api.conceptId(graph, "Tea")}"`)).rejects.toThrow(
      "not the id of any Concept in this graph",
    );
  });

  it("allows for slips in a name that was given a moment ago, and not in one that is gone", async () => {
    const conceptId = await api.conceptId(thesaurus, "http://example.org/poison");
    expect(await matches('text: "Vneom"')).toEqual([]);
    const { change } = await api.commit("updateConcept", { conceptId, addSynonyms: ["Venom"] }, "change { id }");
    expect(await matches('text: "Vneom"')).toEqual(["Poison ALTERNATIVE_LABEL Venom"]);
    await api.commit("undoChange", { changeId: change.id });
    expect(await matches('text: "Vneom"')).toEqual([]);
  });
});

describe.each([
  ["the usual locale", ""],
  ["the C locale", "TEMPLATE template0 LOCALE 'C'"],
])("misspellings, on a database with %s", (_, databaseOptions) => {
  const server = useServer({}, databaseOptions);
  const OTHERS = [
    ...["Jewelry", "Jewelry Boxes", "Furniture", "Bicycles", "Guitars", "Sandals", "Candles", "Handles"],
    ...["Мебель", "Велосипеды", "Гитары", "Садовая мебель", "Κοσμήματα", "Ποδήλατα", "Καναπές", "Λαμπτήρες οροφής"],
  ];
  const labels = [...HOUSEWARES.split("\n").map((row) => row.split(",")[0]), ...OTHERS].slice(1);
  let shop;
  beforeAll(async () => {
    shop = await server.createGraph(
      [HOUSEWARES, ...OTHERS.map((label, index) => `other${index},,${label}`)].join("\n"),
    );
  });
  const firstFive = async (text) =>
    (await server.graph(shop, `search(text: ${JSON.stringify(text)}, first: 5) { nodes { label } }`)).search.nodes.map(
      ({ label }) => label,
    );

  it("finds the label first, and then the others with its words", async () => {
    expect(await firstFive("Jewlery")).toEqual(["Jewelry", "Jewelry Boxes"]);
    expect(await firstFive("мебиль")).toEqual(["Мебель", "Садовая мебель"]);
    expect((await firstFive("Sandles"))[0]).toBe("Sandals");
  });

  it("finds a label within two edits or swaps among the first five", async () => {
    const EDITS = {
      drop: (letters, at) => letters.toSpliced(at, 1),
      insert: (letters, at, other) => letters.toSpliced(at, 0, other),
      replace: (letters, at, other) => letters.with(at, other),
      swap: (letters, at) => letters.toSpliced(at, 2, ...letters.slice(at, at + 2).reverse()),
    };
    const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(), fc.nat());
    const label = fc.oneof(fc.constantFrom(...labels.filter(({ length }) => length > 4)), fc.constantFrom(...OTHERS));
    const property = fc.asyncProperty(label, fc.array(edit, { minLength: 1, maxLength: 2 }), async (wanted, edits) => {
      const typed = edits.reduce(
        (letters, [kind, at, pick]) => EDITS[kind](letters, at % letters.length, wanted[pick % wanted.length]),
        [...wanted],
      );
      expect(await firstFive(typed.join(""))).toContain(wanted);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 200 });
  });
});

describe.each([
  ["in memory", {}],
  ["in the database", { TAXOGRAFT_MAX_MEMORY_MB: "0" }],
])("%s", (_, settings) => {
  const server = useServer(settings);

  it("puts every real match before the near spellings", async () => {
    const real = ["Paper Clips", "Paper Towels", "Toilet Paper"];
    const near = settings.TAXOGRAFT_MAX_MEMORY_MB ? [] : ["Pagers", "Power", "Water"];
    const rows = ["Pagers", "Power", "Water", ...real].map((label) => `${label},${label}`);
    const shop = await server.createGraph(["id,label", ...rows].join("\n"));
    const { search } = await server.graph(shop, 'search(text: "paper") { nodes { label } }');
    expect(search.nodes.map(({ label }) => label)).toEqual([...real, ...near]);
  });

  it("qualifies a shared label by the nearest ancestors that differ, or else by the key", async () => {
    const shop = await server.createGraph(`id,parent,label,deprecated
men,,Men,
women,,Women,
m-shoes,men,Shoes,
w-shoes,women,shoes,
m-boots,m-shoes,Boots,
w-boots,w-shoes,Boots,
hats-1,men,Hats,
hats-2,men,Hats,
old,women,Men,yes`);
    const { concepts } = await server.graph(shop, "concepts { nodes { key qualifier } }");
    expect(Object.fromEntries(concepts.nodes.map(({ key, qualifier }) => [key, qualifier]))).toEqual({
      men: null,
      women: null,
      "m-shoes": "Men",
      "w-shoes": "Women",
      "m-boots": "Men › Shoes",
      "w-boots": "Women › shoes",
      "hats-1": "hats-1",
      "hats-2": "hats-2",
    });
  });
});
