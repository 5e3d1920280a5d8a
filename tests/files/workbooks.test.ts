import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { readImportCase, readText } from "../support/read-text.js";

const workbook = (sheets) => writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const read = async (data, options) => readText("a.xlsx", await workbook({ Tree: data }), options);

/** A small table, and then more rows as XML. */
async function readWith(rows, options) {
  const parts = unzipSync(
    await workbook({
      Tree: [
        ["id", "label"],
        [1, "Garden"],
      ],
    }),
  );
  const xml = Buffer.from(parts["xl/worksheets/sheet1.xml"]).toString();
  parts["xl/worksheets/sheet1.xml"] = strToU8(xml.replace("</sheetData>", `${rows}</sheetData>`));
  return readText("a.xlsx", zipSync(parts), options);
}

it("reads codes as their cells show them", async () => {
  const { records, tree } = await readImportCase("formatted-codes.xlsx");
  expect(records.map(({ key }) => key)).toEqual(["01", "01.1", "01.2", "01.10"]);
  expect(tree).toContain("Farming > Nuts");
});

it.each([
  [7, "000", "007"],
  [7, "00000_ ", "00007"],
  [7, "000_);[Red]\\(000\\)", "007"],
  [7, '"C-"00', "C-07"],
  [10121, "00\\.00\\.00", "01.01.21"],
  [10121, "00-00-00", "01-01-21"],
  [1.25, "0.0", "1.25"],
  [1234, "#,##0", "1234"],
  [0.1 + 0.2, undefined, "0.3"],
])("reads %d in the format %s as %s", async (value, format, key) => {
  const { records } = await read([
    ["id", "label"],
    [{ value, type: Number, format }, "Garden"],
  ]);
  expect(records[0].key).toBe(key);
});

it("finds a parent whose cell has another format than its code", async () => {
  const code = (value, format) => ({ value, type: Number, format });
  const { tree } = await read([
    ["code", "label", "parent"],
    [code(1, "00"), "Farming", null],
    [code(1.1, "00.0"), "Grain", 1],
    [code(1.1, "00.00"), "Nuts", 1],
    [code(1.11, "00.00"), "Rye", 1.1],
  ]);
  expect(tree).toEqual(["Farming", "Farming > Grain", "Farming > Nuts", "Grain > Rye"]);
});

it("repeats a merged cell down its rows, but not across its columns", async () => {
  expect((await readImportCase("merged-parent.xlsx")).tree).toContain("Garden > Spades");
  const { tree } = await read([
    [{ value: "Name", columnSpan: 2 }, null],
    ["Level 1", "Level 2"],
    [{ value: "Kitchen", columnSpan: 2 }, null],
    [{ value: "Garden", rowSpan: 2 }, "Hoses"],
    [null, "Rakes"],
  ]);
  expect(tree).toEqual(["Garden", "Garden > Hoses", "Garden > Rakes", "Kitchen"]);
});

it("names an error cell, and reads it as blank", async () => {
  const { tree, notes } = await readImportCase("error-cell.xlsx");
  expect([tree, notes]).toEqual([
    ["Garden", "Garden > Hoses", "Rakes"],
    expect.stringContaining('"parent" has the error #N/A'),
  ]);
  await expect(readImportCase("error-cell.xlsx", { strict: true })).rejects.toThrow("Line 4");
});

it("reads the indent of cells as a hierarchy", async () => {
  const { tree } = await read([["name"], ["Garden"], [{ value: "Hoses", indent: 1 }]]);
  expect(tree).toEqual(["Garden", "Garden > Hoses"]);
});

it("reports its sheets, and reads the one chosen", async () => {
  const file = await workbook({
    Old: [
      ["id", "name"],
      [1, "A"],
    ],
    New: [["Title"], [null], ["id", "name"], [1, "B"]],
  });
  expect((await readText("a.xlsx", file)).reading).toMatchObject({
    sheet: "Old",
    sheets: ["Old", "New"],
    headerRow: 1,
  });
  expect(await readText("a.xlsx", file, { sheet: "New" })).toMatchObject({ tree: ["B"], reading: { headerRow: 3 } });
});

it.each([
  ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', "XFD1048576"],
  ['<row r="3"><c r="XFD3"><v>1</v></c></row>', "XFD3"],
  ['<row r="1000000"><c><v>1</v></c></row>', "A1000000"],
])("leaves out a far cell, and names it (%#)", async (rows, cell) => {
  expect(await readWith(rows)).toMatchObject({ tree: ["Garden"], notes: expect.stringContaining(cell) });
});

it("passes over a far cell that is only formatted", async () => {
  expect(await readWith('<row r="1048576"><c r="XFD1048576" s="0"/></row>')).toMatchObject({
    tree: ["Garden"],
    notes: "",
  });
});

it("refuses a few cells that span a huge grid", async () => {
  const rows = Array.from(
    { length: 100 },
    (_, step) => `<row r="${(step + 1) * 9000}"><c r="S${(step + 1) * 9000}"><v>1</v></c></row>`,
  );
  await expect(readWith(rows.join(""))).rejects.toThrow("spread thinly as far as S900000");
});

it("refuses the old XLS format by name", async () => {
  await expect(readText("a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"))).rejects.toThrow("old XLS workbook");
});

it.each(["hidden", "veryHidden"])("reads a %s sheet only when it is named", async (state) => {
  const parts = unzipSync(
    await workbook({
      Old: [
        ["id", "label", "parent"],
        [1, "Yard"],
      ],
      Tree: [
        ["id", "label"],
        [1, "Garden"],
      ],
    }),
  );
  const xml = Buffer.from(parts["xl/workbook.xml"]).toString();
  parts["xl/workbook.xml"] = strToU8(xml.replace('name="Old"', `name="Old" state="${state}"`));
  expect((await readText("a.xlsx", zipSync(parts))).tree).toEqual(["Garden"]);
  expect((await readText("a.xlsx", zipSync(parts), { sheet: "Old" })).tree).toEqual(["Yard"]);
});
