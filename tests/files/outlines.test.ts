import fc from "fast-check";
import { expect, it } from "vitest";
import { SEEDED } from "../support/arbitraries.js";
import { readImportCase, readText } from "../support/read-text.js";

const TOOLS = ["Paint", "Saws > Hacksaws", "Tools", "Tools > Drills", "Tools > Saws"];

it("keeps the same label apart in two branches, and a sign inside a label", async () => {
  const { records, tree } = await readImportCase("outline.txt");
  expect(records).toHaveLength(8);
  expect(tree).toEqual(expect.arrayContaining(["Saws > Other", "Drills > Other"]));
  const signed = await readImportCase("outline-with-sign.txt");
  expect(signed.records.map(({ texts }) => texts[0].value)).toContain("Length > 50 mm");
  expect(signed.records).toHaveLength(6);
});

it.each([
  ["a.txt", "Tools\r\n  Saws\r\n    Hacksaws\r\n\r\n  Drills\r\nPaint"],
  ["a.txt", "Tools\n Saws\n  Hacksaws\n Drills\nPaint"],
  ["upload", "# a comment\n    Tools:\n        Saws:\n            Hacksaws\n        Drills\n    Paint"],
  ["a.tsv", "Tools\t\t\n\tSaws\t\n\t\tHacksaws\n\tDrills\t\nPaint\t\t"],
  ["a.csv", "Tools,,\n,Saws,\n,,Hacksaws\n,Drills,\nPaint,,"],
  ["a.txt", "•\tTools\n\to\tSaws\n\t\t▪\tHacksaws\n\to\tDrills\n•\tPaint"],
  ["a.csv", 'Tools,\n"  Saws",\n    Hacksaws,\n  Drills,\nPaint,'],
  ["a.txt", "Tools\n-Saws\n--Hacksaws\n-Drills\nPaint"],
  ["a.txt", "I. Tools\n  A. Saws\n    1. Hacksaws\n  B. Drills\nII. Paint"],
  ["a.txt", "Tools\n- Saws\n-- Hacksaws\n- Drills\nPaint"],
  ["a.txt", "1. Tools\n   a) Saws\n      i. Hacksaws\n   b) Drills\n2. Paint"],
  ["a.txt", ".\n├── Tools\n│   ├── Saws\n│   │   └── Hacksaws\n│   └── Drills\n└── Paint"],
  ["a.md", "- **Tools**\n  * [Saws](saws.md)\n    + Hacksaws\n  * Drills\n- Paint"],
  ["a.md", "# Our range\n\nThis is what we sell.\n\n## Tools\n### Saws\n- Hacksaws\n### Drills\n---\n## Paint"],
])("reads the outline in %s (%#)", async (name, text) => {
  expect(await readText(name, text, { strict: true })).toMatchObject({ tree: TOOLS, reading: { format: "outline" } });
});

it("takes no label for a header", async () => {
  expect((await readText("a.txt", "Category\n\tName\n\tTitle")).tree).toEqual([
    "Category",
    "Category > Name",
    "Category > Title",
  ]);
});

it.each([
  ["Screws", ["#10 screws", "#8 screws"]],
  ["Bacteria", ["B. subtilis", "E. coli"]],
  ["Clothes", ["+ sizes", "Coats", "Hats"]],
  ["Age > 50", ["Men", "Women"]],
  ["Bolts", ["Bolts < 20 mm", "Bolts > 50 mm", "Other"]],
])("keeps the labels under %s as they are written", async (root, children) => {
  const { tree } = await readText("a.txt", [root, ...children].join("\n\t"));
  expect(tree).toEqual([root, ...children.map((child) => `${root} > ${child}`)]);
});

it("leaves a flat list as it is, and names the other reading of a few indented lines", async () => {
  expect((await readText("a.txt", "1. FC Köln\n2. Liga")).tree).toEqual(["1. FC Köln", "2. Liga"]);
  expect((await readText("a.txt", "A\n B\nC\nD")).notes).toMatch(/format=outline/);
  expect((await readText("a.txt", "A\n  B\nC\nD")).notes).toMatch(/"B" is indented.*format=paths/);
});

it("takes no stray space for an outline", async () => {
  expect((await readText("a.txt", "Apples\n Pears\nPlums")).tree).toEqual(["Apples", "Pears", "Plums"]);
  expect((await readText("a.txt", "Fruit\n  Fruit > Pears")).tree).toEqual(["Fruit", "Fruit > Pears"]);
});

it.each([
  ["a.txt", "# Our range\n## Garden\nGarden > Hoses\nGarden > Seeds", "paths"],
  ["upload", "# Format: id : path\n1 : Hoses\n2 : Seeds", "paths"],
  ["a.csv", "name\n  Hoses\nSeeds", "sheet"],
])("takes neither comments nor a column for an outline (%#)", async (name, text, format) => {
  expect((await readText(name, text)).reading.format).toBe(format);
});

it("warns of indentation that can be read in two ways", async () => {
  expect((await readText("a.txt", "A\n    B\n  C")).notes).toMatch(
    /"C" lines up with no line above it. It goes under "A"/,
  );
  expect((await readText("a.txt", "A\n\tB\n    C")).notes).toMatch(/both tabs and spaces/);
});

it("refuses an outline past the limit of depth", async () => {
  const text = Array.from({ length: 201 }, (_, depth) => `${"\t".repeat(depth)}A`).join("\n");
  await expect(readText("a.txt", text)).rejects.toThrow(/Line 201: .*limit of 200 levels/);
});

it("reads back any tree, as an outline and as JSON", async () => {
  const label = fc.constantFrom("Tools", "Name", "Children", "AC/DC", "Pots, pans", "Größe", "茶", "10 mm", "Data");
  const { forest } = fc.letrec((tie) => ({
    forest: fc.uniqueArray(
      fc.record({ name: label, children: fc.oneof({ maxDepth: 3 }, fc.constant([]), tie("forest")) }),
      {
        selector: ({ name }) => name,
        minLength: 1,
        maxLength: 4,
      },
    ),
  }));
  const paths = (nodes, above = []) =>
    nodes.flatMap(({ name, children }) => [[...above, name], ...paths(children, [...above, name])]);
  const keyed = (nodes) => Object.fromEntries(nodes.map(({ name, children }) => [name, keyed(children)]));
  const styles = [fc.constantFrom("\t", "  ", "    "), fc.constantFrom("", "- ", "• ")];
  await fc.assert(
    fc.asyncProperty(forest, ...styles, async (children, indent, bullet) => {
      const roots = [{ name: "Shop", children }];
      const outline = paths(roots).map((path) => indent.repeat(path.length - 1) + bullet + path.at(-1));
      const expected = paths(roots).map((path) => [path.join(" > "), path.slice(0, -1).join(" > ")]);
      for (const text of [outline.join("\n"), JSON.stringify(roots), JSON.stringify(keyed(roots))]) {
        const { records } = await readText("upload", text);
        expect(records.map(({ key, parents }) => [key, parents[0]?.key ?? ""])).toEqual(expected);
      }
    }),
    SEEDED,
  );
});
