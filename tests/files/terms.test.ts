import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { Warnings } from "../../src/formats/records.js";
import { SourceFile } from "../../src/formats/source-file.js";
import { readTerms } from "../../src/formats/terms.js";

async function labels(name, lines) {
  const file = await SourceFile.open(name, Readable.from([Buffer.from(lines.join("\n"))]));
  return (await readTerms(file, new Warnings(), {})).map(({ label }) => label);
}

it.each([
  ["a.txt", "1. Teapots", "2. 3D printers"],
  ["a.txt", "•\tTeapots", "  ◦ 3D printers"],
  ["a.txt", "\uf0b7\tTeapots", "\uf0b7\t3D printers"],
  ["a.txt", "a) Teapots", "b) 3D printers"],
  ["a.csv", "term", "- Teapots", "- 3D printers"],
])("takes the bullets and numbers off a list (%#)", async (name, ...lines) => {
  expect(await labels(name, lines)).toEqual(["Teapots", "3D printers"]);
});

it.each([
  ["1. FC Köln", "Arsenal", "+ sizes", "Ajax"],
  ["E. coli", "S. aureus"],
  ["-ism", "-ology"],
])("leaves alone what only looks like them (%#)", async (...lines) => {
  expect(await labels("a.txt", lines)).toEqual(lines);
});
