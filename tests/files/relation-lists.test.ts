import { expect, it } from "vitest";
import { readText } from "../support/read-text.js";

const GARDEN = ["Garden", "Garden > Hoses", "Garden > Seeds"];

it.each([
  [
    "a.tsv",
    "Hoses\tGarden\nSeeds\tGarden",
    /Column 2 holds the parents, because it has 1 different value, and the other 2/,
  ],
  ["a.txt", "Garden\tHoses\r\nGarden\tSeeds\r\n", /Column 1 holds the parents.*columns=label,parent/],
  ["a.csv", '"Hoses",Garden\nSeeds,Garden', /Column 2/],
  ["a.taxo", "0\tHoses\tGarden\n1\tSeeds\tGarden", /ignored, label, parent/],
  ["a.tsv", "Hoses\tis_a\tGarden\nSeeds\tis_a\tGarden", /the second column says "is_a"/],
  ["a.tsv", "1\tGarden\t\n2\tHoses\t1\n3\tSeeds\t1", /its values are ids from the first column/],
  ["a.tsv", "1\t0\tGarden\n2\t1\tHoses\n3\t1\tSeeds", /id, parent, label/],
  ["a.tsv", "garden\tGarden\t\nhoses\tHoses\tgarden\nseeds\tSeeds\tgarden", /id, label, parent/],
  ["a.csv", "source,target\nHoses,Garden\nSeeds,Garden", /Column 2/],
  ["a.tsv", "Our range\n\nHoses\tGarden\nSeeds\tGarden", /"Our range" is read as a heading/],
  ["a.bin", "Garden;A01\nHoses;A01.111\nSeeds;A01.236", /from the codes/],
  ["a.txt", "1. Garden\n1.1 Hoses\n1.2 Seeds", /from the codes/],
])("reads %s (%#), and says how", async (name, text, how) => {
  expect(await readText(name, text)).toMatchObject({
    tree: GARDEN,
    notes: expect.stringMatching(how),
    reading: { format: "relations", headerRow: 0 },
  });
});

it.each(["a.tsv", "upload"])("reads IRIs and labels from %s, and says nothing of parents", async (name) => {
  const { records, coverage } = await readText(
    name,
    "<http://example.org/1>\ta place name\t42.1\n<http://example.org/2>\ttea",
  );
  expect(records.map(({ key, texts }) => [key, ...texts.map(({ value }) => value)])).toEqual([
    ["http://example.org/1", "a place name", "42.1"],
    ["http://example.org/2", "tea"],
  ]);
  expect(coverage.parents).toBe("none");
});

it("gives pairs of ids no labels, which would replace the real ones", async () => {
  const { records, tree, coverage } = await readText("a.tsv", "<urn:b>\t<urn:a>\n<urn:c>\t<urn:a>");
  expect(tree).toEqual(["urn:a", "urn:a > urn:b", "urn:a > urn:c"]);
  expect(records.flatMap(({ texts }) => texts)).toEqual([]);
  expect(coverage.textSlots).toEqual([]);
  expect(records.filter(({ isOnlyMentioned }) => isOnlyMentioned)).toMatchObject([{ key: "urn:a" }]);
});

it("refuses a text that runs over two lines, rather than make two concepts of it", async () => {
  await expect(readText("a.tsv", 'A\tX\nB\tX\n"C\nD"\tX')).rejects.toThrow(/Line 3: A quote opens/);
});

it("reads several parents in a cell, tagged labels, and a relation that is an IRI", async () => {
  const { records } = await readText("a.tsv", '1\t"Tee"@de\n2\t"Grün"@de\n3\t"Sencha"@de\t1|2');
  expect(records[2]).toMatchObject({
    texts: [{ value: "Sencha", language: "de" }],
    parents: [{ key: "1" }, { key: "2" }],
  });
  const { tree } = await readText("a.tsv", "urn:b\thttp://www.w3.org/2004/02/skos/core#broader\turn:a");
  expect(tree).toEqual(["urn:a", "urn:a > urn:b"]);
});

it("takes no list of translations for a hierarchy", async () => {
  const text = "Tea\tTee\nCoffee\tKaffee\nJava\tKaffee\nMilk\tMilch\nWater\tWasser";
  await expect(readText("a.tsv", text)).rejects.toThrow(/which column holds the parents/);
});

it("offers both directions when nothing decides, and takes either", async () => {
  const chain = "Hoses\tGarden\nGarden\tShop";
  await expect(readText("a.tsv", chain)).rejects.toThrow(
    /columns=label,parent to put "Hoses" under "Garden".*columns=parent,label/,
  );
  expect((await readText("a.tsv", chain, { columns: "parent,label" })).tree).toEqual([
    "Garden > Shop",
    "Hoses",
    "Hoses > Garden",
  ]);
});

it("makes one concept of a label with two tree numbers, when asked", async () => {
  const text = "Face;A01\nEye;A01.1\nSenses;A09\nEye;A09.3";
  expect((await readText("a.bin", text)).notes).toMatch(/identity=label/);
  const { records } = await readText("a.bin", text, { identity: "label" });
  expect(records.find(({ key }) => key === "Eye").parents).toMatchObject([{ key: "Face" }, { key: "Senses" }]);
});

it.each(["Apples, green\nApples, red", "1.5 mm cable\n2.5 mm cable", "1\tGarden\n2\tGarden > Hoses"])(
  "leaves %j a list of labels or paths",
  async (text) => {
    expect((await readText("a.txt", text)).reading.format).toBe("paths");
  },
);
