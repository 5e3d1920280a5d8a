import { expect, it } from "vitest";
import { readImportCase, readText } from "../support/read-text.js";

const GARDEN = ["Garden", "Garden > Hoses", "Garden > Seeds"];
const json = (document, options) => readText("a.json", JSON.stringify(document), options);
const [hoses, seeds] = [
  { id: 2, name: "Hoses" },
  { id: 3, name: "Seeds" },
];
const garden = { id: 1, name: "Garden" };
const BY_PARENT = [
  { ...hoses, parent_id: 1 },
  { ...garden, parent_id: 0 },
  { ...seeds, parent_id: "1" },
];

it("reads nested objects, and keeps their ids", async () => {
  const { records, tree } = await readImportCase("nested.json");
  expect(tree).toEqual(["Garden", "Garden > Hoses", "Garden > Rakes", "Kitchen", "Rakes > Leaf rakes"]);
  expect(records.find(({ key }) => key === "leaf").parents).toMatchObject([{ key: "rakes" }]);
});

it.each([
  [{ name: "Garden", children: [{ name: "Hoses" }, { name: "Seeds", children: null }] }],
  [[{ category: "Garden", subcategories: ["Hoses", "Seeds"] }]],
  [[{ segmentTitle: "Garden", families: [{ familyTitle: "Hoses" }, { familyTitle: "Seeds" }] }]],
  [{ data: { categories: [{ ...garden, children_data: [hoses, seeds] }] }, status: "ok" }],
  [{ name: "Our range", version: 2, categories: [{ ...garden, children: [hoses, seeds] }] }],
  [{ version: "1", verticals: [{ name: "Outdoors", categories: BY_PARENT }] }],
  [[{ bezeichnung: "Garden", unter: [{ bezeichnung: "Hoses" }, { bezeichnung: "Seeds" }] }]],
  [
    [
      { ...garden, slug: "g" },
      { ...hoses, slug: "h", parent: "g" },
      { ...seeds, slug: "s", parent: "g" },
    ],
  ],
  [[{ ...garden, tags: [hoses, seeds] }]],
  [{ Garden: ["Hoses", "Seeds"] }],
  [{ taxonomy: { Garden: { Hoses: {}, Seeds: null } } }],
  [{ Garden: { description: "Outdoors", children: { Hoses: { description: "For water" }, Seeds: {} } } }],
  [{ Hoses: "Garden", Seeds: "Garden", Garden: null }],
  [{ g: { name: "Garden" }, h: { name: "Hoses", parent: "g" }, s: { name: "Seeds", parents: ["g"] } }],
  [[{ ...garden, child_ids: [2, 3] }, hoses, seeds]],
  [[{ ...garden, children: [{ id: 2 }, { id: 3 }] }, hoses, seeds]],
  [BY_PARENT],
  [
    [
      { child: "Hoses", parent: "Garden" },
      { child: "Seeds", parent: "Garden" },
    ],
  ],
  [["Garden > Hoses", "Garden > Seeds"]],
  [
    [
      { ...hoses, path: ["Garden", "Hoses"] },
      { ...seeds, path: ["Garden", "Seeds"] },
    ],
  ],
  [{ ...garden, "@type": "Category", children: [hoses, seeds] }],
  [{ name_en: "Garden", children: [{ label: { value: "Hoses" } }, { labels: [{ lang: "en", value: "Seeds" }] }] }],
  [
    [
      { ...garden, path: "Garden" },
      { ...hoses, path: "Garden/Hoses" },
      { ...seeds, path: "Garden/Seeds" },
    ],
  ],
  [
    [
      {
        uri: "urn:g",
        prefLabel: { en: "Garden" },
        narrower: ["Hoses", "Seeds"].map((en) => ({ uri: en, prefLabel: { en } })),
      },
    ],
  ],
])("reads the same tree from %j", async (document) => {
  expect(await json(document, { strict: true })).toMatchObject({ tree: GARDEN, reading: { format: "json" } });
});

const categorias = [{ id: 1, nome: "Garden", subcategorias: [hoses, seeds] }];

it.each([
  { sucesso: true, dados: { categorias } },
  { Sucesso: true, Dados: { Categorias: categorias } },
  { dados: { categorias } },
  { mensagem: "ok", erros: [], dados: { total: 3, categorias: BY_PARENT } },
  { paginacao: { pagina: 1 }, dados: categorias },
  { sucesso: true, dados: categorias[0] },
  { license: { name: "CC0" }, terms: categorias },
])("takes the keys around the only list for wrappers, in any language (%#)", async (document) => {
  expect((await json(document)).tree).toEqual(GARDEN);
});

it.each([
  [{ Garden: { Water: [hoses] } }, ["Garden", "Garden > Water", "Water > Hoses"]],
  [{ Сад: [hoses] }, ["Сад", "Сад > Hoses"]],
  [{ garden: [hoses], kitchen: [] }, ["garden", "garden > Hoses", "kitchen"]],
  [
    { shop: { water: [hoses], soil: [seeds] } },
    ["shop", "shop > soil", "shop > water", "soil > Seeds", "water > Hoses"],
  ],
  [{ garden: { description: "Outdoors", children: [hoses] } }, ["garden", "garden > Hoses"]],
])("keeps the keys of %j as concepts", async (document, tree) => {
  expect((await json(document)).tree).toEqual(tree);
});

it("reads JSON Lines, and names a line that is broken", async () => {
  const lines = BY_PARENT.map((row) => JSON.stringify(row)).join("\r\n");
  expect((await readText("a.jsonl", lines)).tree).toEqual(GARDEN);
  await expect(readText("a.jsonl", `${lines}\n{oops`, { strict: true })).rejects.toThrow(
    /Line 4: This is not valid JSON/,
  );
});

it.each([
  ["{oops", /not valid JSON/],
  ['{"id": 12345678901234567890, "name": "Rakes"}', /too long to be read exactly/],
  ['{"id": "", "name": "", "parent_id": 1}', /neither a label nor an id/],
  ['{"error": "Timed out", "after": 30}', /None of the fields "error", "after"/],
  ['["Rakes", 1]', /no field names/],
  [JSON.stringify({ id: 4, name: "Rakes".repeat(1000) }), /characters/],
])("leaves out one bad row, and reads the others (%#)", async (bad, cause) => {
  const { tree, notes } = await readText("a.jsonl", [bad, ...BY_PARENT.map((row) => JSON.stringify(row))].join("\n"));
  expect(tree).toEqual(GARDEN);
  expect(notes).toMatch(cause);
});

const made = { madeBy: [{ id: "acme", name: "Acme" }] };

it.each([
  [
    "beside parents",
    BY_PARENT.map((row, index) => ({ ...row, madeBy: [{ id: `m${index}`, name: `M${index}` }] })),
    GARDEN,
  ],
  ["beside children", [{ ...garden, ...made, children: [{ ...hoses, ...made }, seeds] }], GARDEN],
  [
    "that is the same for all",
    [
      { ...hoses, ...made },
      { ...seeds, ...made },
    ],
    ["Hoses", "Seeds"],
  ],
  ["with no ids, where concepts have them", [{ ...garden, madeBy: [{ name: "Acme" }, { name: "Apex" }] }], ["Garden"]],
])("takes no children from a list of named objects %s", async (_, document, tree) => {
  expect(await json(document)).toMatchObject({ tree, notes: 'These fields are not kept: "madeBy".' });
});

it("goes by a list's structure before its name", async () => {
  const menu = [{ title: "Shop", links: [{ title: "Garden", links: [{ title: "Hoses" }] }] }];
  expect((await json(menu)).tree).toEqual(["Garden > Hoses", "Shop", "Shop > Garden"]);
  const merkmale = [
    { id: 8, name: "Size" },
    { id: 9, name: "Colour" },
  ];
  expect((await json([hoses, seeds].map((concept) => ({ ...concept, merkmale })))).tree).toEqual(["Hoses", "Seeds"]);
  expect((await json([garden, { ...hoses, ancestors: [garden] }])).tree).not.toContain("Hoses > Garden");
});

it("keeps texts, and names the fields that it does not keep", async () => {
  const { records, notes, coverage } = await json([
    { id: "t", name: { en: "Tea", de: "Tee" }, description: "Hot", synonyms: ["Cha"], attributes: [{ name: "Size" }] },
  ]);
  expect(records.flatMap(({ texts }) => texts.map(({ value }) => value))).toEqual(["Tea", "Tee", "Hot", "Cha"]);
  expect([notes, coverage.parents]).toEqual(['These fields are not kept: "attributes".', "none"]);
});

it("takes the names of fields from options", async () => {
  const rows = BY_PARENT.map(({ id, name, parent_id }) => ({ nr: id, wort: name, ober: parent_id }));
  expect((await json(rows)).tree).toEqual(GARDEN);
  await expect(json(rows.slice(0, 1))).rejects.toThrow(/labelColumn/);
  expect((await json(rows, { idColumn: "nr", labelColumn: "wort", parentColumn: "ober" })).tree).toEqual(GARDEN);
});

it("says how it read what has two readings", async () => {
  const local = await json([
    {
      ...garden,
      children: [
        { ...hoses, id: 1 },
        { ...seeds, id: 2 },
      ],
    },
  ]);
  expect(local).toMatchObject({
    tree: GARDEN,
    notes: expect.stringMatching(/both have the id "1". Concepts go by their paths/),
  });
  const linked = await json({ Pets: ["Dogs"], Dogs: ["Beagles"] });
  expect(linked).toMatchObject({
    tree: ["Dogs > Beagles", "Pets", "Pets > Dogs"],
    notes: expect.stringMatching(/same concept/),
  });
  expect(await json({ 1: "Garden" })).toMatchObject({
    tree: ["Garden"],
    notes: expect.stringMatching(/an id and its label/),
  });
  expect((await json({ fruit: [{ name: "Apples" }] })).notes).toMatch(/"fruit" is read as the name of a list/);
  for (const field of ["child_ids", "children"])
    expect((await json([{ ...garden, [field]: [9] }])).notes).toMatch(/the child "9", which is not in the file/);
});

it.each([
  ['{"name": "Garden",', /not valid JSON/],
  ["[]", /no concepts/],
  ['"Garden"', /no concepts/],
  ['[{"id": 12345678901234567890, "name": "Garden"}]', /too long to be read exactly/],
  ['[["Hoses", "Garden"]]', /no field names/],
  ['{"graphs": [{"nodes": [], "edges": []}]}', /OBO Graphs/],
  [`${'{"A":'.repeat(300)}1${"}".repeat(300)}`, /200 levels of nesting/],
])("refuses JSON that is no taxonomy (%#)", async (text, cause) => {
  await expect(readText("a.json", text)).rejects.toThrow(cause);
});
