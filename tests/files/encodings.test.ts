import { Readable } from "node:stream";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { Warnings } from "../../src/formats/records.js";
import { SourceFile } from "../../src/formats/source-file.js";
import { readImportCase, readText } from "../support/read-text.js";

async function decoded(pieces, encoding) {
  const [file, warnings] = [await SourceFile.open("a.csv", Readable.from(pieces), encoding), new Warnings()];
  const text = (await Readable.from(file.text()).toArray()).join("");
  file.warnOfEncoding(warnings);
  return { text, notes: warnings.list().map(({ message }) => message) };
}

it("reads Windows-1252, and shows what that guess gives", async () => {
  const { tree, reading, notes } = await readImportCase("windows-1252.csv");
  expect([tree.at(1), reading.encoding]).toEqual(["Pâtisserie > Crème brûlée", "windows-1252"]);
  expect(notes).toMatch(/read as windows-1252, which gives "1;Pâtisserie;".*encoding=windows-1252/);
});

it("reads UTF-16", async () => {
  expect(await readImportCase("utf-16.txt")).toMatchObject({
    tree: expect.arrayContaining(["Pâtisserie > Éclairs"]),
    reading: { encoding: "utf-16le" },
    notes: "",
  });
});

it("reads the encoding that is named, and refuses one that it does not know", async () => {
  const file = iconv.encode("name\nŁódź", "windows-1250");
  expect(await readText("a.csv", file, { encoding: "Windows-1250" })).toMatchObject({ tree: ["Łódź"], notes: "" });
  await expect(readText("a.csv", file, { encoding: "klingon" })).rejects.toThrow('"klingon" is not known');
});

it("says how to read UTF-16 with no byte-order mark", async () => {
  const file = iconv.encode("name\nCafé", "utf-16be");
  await expect(readText("a.csv", file)).rejects.toThrow("encoding=utf-16");
  expect((await readText("a.csv", file, { encoding: "utf-16" })).tree).toEqual(["Café"]);
});

it("warns of text further on that does not fit the encoding of the start", async () => {
  const { notes } = await decoded([Buffer.from("name\nTea\n"), Buffer.from("Café noir\n", "latin1")]);
  expect(notes).toEqual([expect.stringContaining('not valid utf-8, as in "Caf\ufffd noir"')]);
});

it("gives back any Unicode text, wherever its bytes are cut", async () => {
  const texts = fc.string({ unit: "grapheme" }).map((text) => `name\n${text}\n`);
  const encodings = fc.constantFrom(["utf-8", false], ["utf-8", true], ["utf-16le", true], ["utf-16be", true]);
  const property = fc.asyncProperty(texts, encodings, fc.nat(40), async (start, [encoding, addBOM], cut) => {
    const first = iconv.encode(start, encoding, { addBOM });
    const rest = iconv.encode(start, encoding);
    const pieces = [Buffer.concat([first, rest.subarray(0, cut)]), rest.subarray(cut)];
    expect((await decoded(pieces)).text).toBe(start + start);
  });
  await fc.assert(property, { seed: 14, numRuns: 500 });
});

it.each([
  ["ISO-8859-2", "Łódź"],
  ["windows-1251", "Чай"],
  ["Shift_JIS", "お茶"],
  ["utf-16be", "Café"],
])("reads XML in the %s that it declares, with no warning", async (encoding, word) => {
  const xml = `<?xml version='1.0' encoding='${encoding}'?><a><![CDATA[<meta charset="koi8-r">]]>${word}</a>`;
  expect(await decoded([iconv.encode(xml, encoding)])).toEqual({ text: xml, notes: [] });
});

it("shows what XML gives that declares an older encoding but looks like UTF-8", async () => {
  const bytes = Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>Café</a>');
  expect((await decoded([bytes])).notes).toEqual([expect.stringContaining("CafÃ©")]);
  expect((await decoded([bytes], "utf-8")).text).toContain("Café");
});

it("takes no encoding from the HTML in a cell", async () => {
  const csv = "name,description\nCafé,<meta charset=koi8-r>\n";
  expect((await decoded([Buffer.from(csv)])).text).toBe(csv);
});

it("reads German that the detector takes for an encoding that nothing decodes", async () => {
  const text = "Name\nÜbergeordnete Gruppe\nGetränke\nSäfte\nKäse\nÄpfel\nÖle\nSüßwaren";
  expect((await decoded([iconv.encode(text, "windows-1252")])).text).toBe(text);
});

it("reads UTF-8 that has an escape character in it", async () => {
  const text = "name\n\u001b[32mKüche";
  expect(await decoded([Buffer.from(text)])).toEqual({ text, notes: [] });
});
