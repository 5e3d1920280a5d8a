import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { spellRole } from "../../src/formats/taxonomy/column-roles.js";
import { readImportCase, readText } from "../support/read-text.js";

const SEEDED = { seed: 14 };
const GARDEN = ["Garden", "Garden > Hoses", "Garden > Rakes"];

const read = (text, options) => readText("a.csv", text, options);
const rolesOf = ({ reading }) => reading.columns.map(spellRole).join();
const linksOf = ({ records }) =>
  records.flatMap(({ key, parents }) => parents.map((up) => `${up.key}>${key}`)).join(" ");
const textsOf = ({ records }, key) =>
  records
    .find((record) => record.key === key)
    .texts.map(({ value, language }) => (language ? `${value}@${language}` : value));
const withCodes = (codes) => ["code,name", ...codes.map((code) => `${code},Item ${code}`)].join("\n");

it.each([
  ["code-prefixes.csv", "codes", "id,label", 7, "Woodwork > Carving"],
  ["running-numbers.csv", "none", "id,label", 23, "Peach"],
  ["level-number.csv", "depth", "depth,id,label", 6, "Crafts > Pottery"],
  ["level-ids-and-names.csv", "levels", "levelId1,level1,levelId2,level2,definition", 5, "Crafts > Pottery"],
  ["named-levels.csv", "levels", "levelId1,level1,levelId2,level2,levelId3,level3", 6, "Woodwork > Carving"],
  ["uri-columns.csv", "parents", "id,label,parent", 3, "Crafts > Woodwork"],
  ["slash-paths.csv", "path", "id,label,path", 5, "Garden > Hoses"],
  ["float-parents.csv", "parents", "id,label,parent", 3, "Garden > Hoses"],
  ["locale-columns.csv", "parents", "id,parent,label@en-US,label@de-DE", 3, "Garden > Hoses"],
  ["two-line-title.csv", "levels", "level1,level2,level3", 7, "Soft > Juice"],
  ["repeating-code-column.csv", "levels", "level1,level2,level3,ignored", 7, "Fruit > Pears"],
  ["german-headers.csv", "levels", "level1,level2", 3, "Garten > Rechen"],
])("reads %s, and the same when told what it found", async (name, hierarchy, columns, count, link) => {
  const file = await readImportCase(name);
  expect([file.reading.hierarchy, rolesOf(file), file.records.length]).toEqual([hierarchy, columns, count]);
  expect(file.tree).toContain(link);
  const { headerRow } = file.reading;
  expect((await readImportCase(name, { hierarchy, columns, headerRow })).records).toEqual(file.records);
});

it.each([
  "Nom;Code;Code parent\nGarden;g;\nHoses;h;g\nRakes;r;g",
  "Código,Nombre,Código padre\ng,Garden,\nh,Hoses,g\nr,Rakes,g",
  "ID;Bezeichnung;Übergeordnete ID\n1;Garden;\n2;Hoses;1,0\n3;Rakes;1,0",
  "Kategorie-ID;Kategoriename;Eltern-ID\n1;Garden;0\n2;Hoses;1\n3;Rakes;1",
  "Код;Название;Код родителя\n1;Garden;\n2;Hoses;1\n3;Rakes;1",
  "编码,名称,上级编码\n1,Garden,\n2,Hoses,1\n3,Rakes,1",
  "Nr.;Bezeichnung;Übergeordnete Nr.\n1;Garden;\n2;Hoses;1\n3;Rakes;1",
  "Segment,Family,Name\nGarden,Hoses,Hoses\nGarden,Rakes,Rakes",
  "id_category,name,id_parent\n1,Garden,\n2,Hoses,1\n3,Rakes,1",
  "一级分类,二级分类\nGarden,Hoses\nGarden,Rakes",
  "Catégorie;Sous-catégorie\nGarden;Hoses\nGarden;Rakes",
  "Niveau 1;Niveau 2\nGarden;Hoses\n;Rakes",
  "Department,Class\nGarden,Hoses\nGarden,Rakes",
  "Class,Family\nHoses,Garden\nRakes,Garden",
  "Aisle ID,Aisle,Shelf ID,Shelf\n1,Garden,10,Hoses\n1,Garden,11,Rakes",
  "SegmentCode,SegmentDescription,BrickCode,BrickDescription\n10,Garden,11,Hoses\n10,Garden,12,Rakes",
  "L1 code,L1,L2 code,L2\n1,Garden,1,Hoses\n1,,2,Rakes",
  "category_id_1,category_name_1,category_id_2,category_name_2\n1,Garden,,\n,,2,Hoses\n,,3,Rakes",
  "Level 1,Level 2,Category ID\nGarden,Hoses,7\nGarden,Rakes,7",
  "name,parent,Tax code\nGarden,,V1\nHoses,Garden,V1\nRakes,Garden,V2",
  "depth,name\n0,Garden\n1,Hoses\n1,Rakes",
  "Level,Name\nSection,Garden\nDivision,Hoses\nDivision,Rakes",
  "id,name\n7,Garden\n3,  Hoses\n9,  Rakes",
  "id,code,name\n1,01,Garden\n2,01.1,Hoses\n3,01.2,Rakes",
  "id,name,path\n4,Garden,4\n5,Hoses,4/5\n6,Rakes,4/6",
  "name,path\nGarden,/garden\nHoses,/garden/hoses\nRakes,/garden/rakes",
  "path\nGarden/Hoses\nGarden/Rakes",
  "id,name,parent\n1.0,Garden,\n2.0,Hoses,1\n3.0,Rakes,1",
  "id,name,parent\n0,Garden,\n1,Hoses,0.0\n2,Rakes,0.0",
  "id,name,parent\n1,Garden,0.0\n2,Hoses,1.0\n3,Rakes,1.00",
  "id,parent,en,de\n1,,Garden,Garten\n2,1,Hoses,Schläuche\n3,1,Rakes,Rechen",
  "Name,Our tree\nOwner,Sales\n\nid,name,parent\n1,Garden,\n2,Hoses,1\nid,name,parent\n3,Rakes,1",
  "conceptType,conceptUri,preferredLabel,broaderUri\nC,urn:1,Garden,\nC,urn:2,Hoses,urn:1\nC,urn:3,Rakes,urn:1",
])("finds the tree in %j", async (text) => {
  expect((await read(text)).tree).toEqual(GARDEN);
});

describe("codes", () => {
  it.each([
    ["01 01.1 01.1.1 02", "01>01.1 01.1>01.1.1"],
    ["1. 1.1. 1.2. 2.", "1.>1.1. 1.>1.2."],
    ["1.0 1.1 1.2 2.0", "1.0>1.1 1.0>1.2"],
    ["01 01.1 01.2 01.10", "01>01.1 01>01.2 01>01.10"],
    ["A 01 01.1 01.11 01.12 B 05 05.1 05.10", "A>01 01>01.1 01.1>01.11 01.1>01.12 B>05 05>05.1 05.1>05.10"],
    ["01 01.4 01.4.0 01.5 01.5.0", "01>01.4 01.4>01.4.0 01>01.5 01.5>01.5.0"],
    ["1.0.0 1.1.0 1.1.1 2.0.0", "1.0.0>1.1.0 1.1.0>1.1.1"],
    ["01 0101 02", "01>0101"],
    ["01 0101 010121 0102", "01>0101 0101>010121 01>0102"],
    ["01 0101 0102 0101.21", "01>0101 01>0102 0101>0101.21"],
    ["A A01 A02 B B01", "A>A01 A>A02 B>B01"],
    ["A AA AB B BA", "A>AA A>AB B>BA"],
    ["11 111 31-33 311 321", "11>111 31-33>311 31-33>321"],
    ["1000 1100 1110 1200 2000", "1000>1100 1100>1110 1000>1200"],
    [
      "10000000 10100000 10101500 10101501 10101510 10101511",
      "10000000>10100000 10100000>10101500 10101500>10101501 10101500>10101510 10101500>10101511",
    ],
    ["ap-1 ap-1-1 ap-1-2 ap-2", "ap-1>ap-1-1 ap-1>ap-1-2"],
    ["tea tea-towels ice ice-cream", ""],
    ["1 2 3 15 27 38", ""],
    ["1.5 2.25 3.75", ""],
  ])("%s", async (codes, links) => {
    expect(linksOf(await read(withCodes(codes.split(" "))))).toBe(links);
  });

  it("are never running numbers, in any order and with some left out", async () => {
    const lists = fc
      .record({
        first: fc.constantFrom(0, 1, 100, 1000),
        count: fc.integer({ min: 1, max: 1500 }),
        step: fc.constantFrom(1, 10),
        gaps: fc.array(fc.nat(1500), { maxLength: 4 }),
        prefix: fc.constantFrom("", "C", "cat-", "http://example.org/"),
        isSortedAsText: fc.boolean(),
      })
      .map(({ first, count, step, gaps, prefix, isSortedAsText }) => {
        const all = Array.from({ length: count }, (_, index) => `${prefix}${first + index * step}`);
        const codes = all.filter((_, index) => count < 20 || !gaps.includes(index));
        return isSortedAsText ? codes.sort() : codes;
      });
    await fc.assert(
      fc.asyncProperty(lists, async (codes) => linksOf(await read(withCodes(codes))) === ""),
      { ...SEEDED, numRuns: 200 },
    );
  });

  it("say that they were taken for a hierarchy, or that they could be", async () => {
    const file = await readImportCase("code-prefixes.csv");
    expect([file.coverage.parents, file.notes]).toEqual(["guessed", expect.stringContaining("hierarchy=none")]);
    expect(linksOf(await readImportCase("code-prefixes.csv", { hierarchy: "none" }))).toBe("");
    expect((await readImportCase("running-numbers.csv")).notes).toContain("hierarchy=codes");
    expect((await readImportCase("running-numbers.csv", { hierarchy: "codes" })).tree).toContain("Apple > Peach");
  });

  it("beside the ids are kept as notations, and are not said to be dropped", async () => {
    const file = await read("id,code,name\n1,01,Garden\n2,01.1,Hoses\n3,01.2,Rakes");
    expect(textsOf(file, "2")).toEqual(["Hoses", "01.1"]);
    expect(file.notes).not.toContain("not kept");
  });

  it("win over a depth column in a sheet that is sorted by it", async () => {
    const { tree } = await read("level,code,name\n1,1,A\n1,2,B\n2,11,C\n2,21,D");
    expect(tree).toEqual(["A", "A > C", "B", "B > D"]);
  });
});

it("reads any tree the same from each layout", async () => {
  const widths = fc.array(fc.array(fc.nat(12), { maxLength: 12 }), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(widths, async (roots) => {
    const paths = [[2], ...roots].flatMap((children, a) => [
      [a + 1],
      ...children.flatMap((count, b) => [
        [a + 1, b + 1],
        ...Array.from({ length: count }, (_, c) => [a + 1, b + 1, c + 1]),
      ]),
    ]);
    const [code, label] = [(path) => path.join("."), (path) => `Item ${path.join(" ")}`];
    const lineage = (path) => path.map((_, depth) => path.slice(0, depth + 1));
    const layouts = {
      "code,name": (path) => [code(path), label(path)],
      "depth,name": (path) => [path.length, label(path)],
      path: (path) => [lineage(path).map(label).join("/")],
      "Segment,Segment Name,Family,Family Name,Class,Class Name": (path) =>
        lineage(path).flatMap((above) => [above.at(-1), label(above)]),
    };
    const tree = paths.map((path) => lineage(path).slice(-2).map(label).join(" > ")).sort();
    for (const [header, row] of Object.entries(layouts))
      expect((await read([header, ...paths.map(row)].join("\n"))).tree, header).toEqual(tree);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 12 });
});

it("keeps the ids, definitions and languages of levels", async () => {
  expect(linksOf(await readImportCase("named-levels.csv"))).toContain("90100000>90101500");
  expect(textsOf(await readImportCase("level-ids-and-names.csv"), "A2")).toEqual(["Pottery", "Shaping clay"]);
  const file = await read("L1 ID,L1 EN,L1 DE,L1 Definition,L2 ID,L2 EN,L2 DE\n1,Garden,Garten,Outside,2,Rakes,Rechen");
  expect([textsOf(file, "1"), textsOf(file, "2")]).toEqual([
    ["Garden@en", "Garten@de", "Outside"],
    ["Rakes@en", "Rechen@de"],
  ]);
});

it.each([
  ["Code,Description_EN,Description_FR", "id,label@en,label@fr"],
  ["id,Name (German),name[pt-BR],nameFr,Description (de)", "id,label@de,label@pt-BR,label@fr,definition@de"],
  ["id,English name,French name", "id,label@en,label@fr"],
  ["id,name,name_old,label_id,synonyms_de", "id,label,ignored,ignored,synonyms@de"],
  ["id,Product name,Nom", "id,label,ignored"],
  ["id,name,parent,level", "id,label,parent,ignored"],
  ["id,name,Owner ID,Owner Name", "id,label,ignored,ignored"],
  ["Class ID,Class Name,Parent Class ID,Group ID,Group Name", "id,label,parent,ignored,ignored"],
])("gives %s its roles", async (header, roles) => {
  expect(rolesOf(await read(`${header}\n1,a,b`))).toBe(roles);
});

it("takes no attributes for levels or depths", async () => {
  const attributes = await read("name,Country,Category\nA,Peru,x\nB,Peru,y\nC,Chad,x\nD,Chad,y");
  const skills = await read("name,level\nA,3\nB,1\nC,2");
  expect([attributes.tree, skills.tree]).toEqual([
    ["A", "B", "C", "D"],
    ["A", "B", "C"],
  ]);
  expect(skills.notes).toContain("hierarchy=depth");
});

it("leaves a list flat whose levels follow its labels, and says how to use them", async () => {
  const text = "id,name,Group,Class\n1,A,g,x\n2,B,g,y";
  expect(await read(text)).toMatchObject({ tree: ["A", "B"], notes: expect.stringContaining("hierarchy=levels") });
  expect((await read(text, { hierarchy: "levels" })).tree).toContain("x > A");
});

it("keeps a slash that the label column shows to be part of a label", async () => {
  const { tree } = await read("name,path\nAC/DC adapters,Power/AC/DC adapters\nPlugs,Power/AC/DC adapters/Plugs");
  expect(tree).toEqual(["AC/DC adapters > Plugs", "Power", "Power > AC/DC adapters"]);
});

describe("corrections", () => {
  it.each([
    ["a;b;c\n1;Garden;\n2;Hoses;1\n3;Rakes;1", { columns: "id,label,parent" }],
    ["1,Garden,\n2,Hoses,1\n3,Rakes,1", { columns: "id,label,parent", headerRow: 0 }],
    ["Garden,Hoses\nGarden,Rakes", { columns: "parent,label", headerRow: 0 }],
    ["id,name\nx,y\nid,name,up\n1,Garden,\n2,Hoses,1\n3,Rakes,1", { columns: ",,parent", headerRow: 3 }],
    ["id,name,title,parent\n1,x,Garden,\n2,y,Hoses,1\n3,z,Rakes,1", { columns: ",ignored" }],
    ["Top,Low\nGarden,Hoses\nGarden,Rakes", { levelColumns: "Top,Low" }],
    ["name,parent,path\nGarden,,Garden\nHoses,,Garden > Hoses\nRakes,,Garden > Rakes", { hierarchy: "path" }],
    ["name\nGarden\n Hoses\n Rakes", { hierarchy: "indentation" }],
  ])("of %j by %j", async (text, options) => {
    expect((await read(text, { format: "sheet", ...options })).tree).toEqual(GARDEN);
  });

  it.each([
    [{ hierarchy: "depth" }, /hierarchy=depth needs a depth column/],
    [{ columns: "id,label,parent" }, /names column 3, but the sheet has 2/],
    [{ columns: "id,id" }, /role id to several/],
    [{ columns: "ignored,ignored" }, /needs a label/],
    [{ headerRow: 9 }, /headerRow is 9, but that row is blank or missing/],
    [{ headerRow: 2 }, /Line 2: This is no header row/],
    [{ headerRow: 0 }, /columns=id,label,parent/],
  ])("are refused where they cannot hold: %j", async (options, message) => {
    await expect(read("id,name\n1,Garden", { format: "sheet", ...options })).rejects.toThrow(message);
  });

  it("can start from the columns of a sheet that was refused", async () => {
    await expect(read("Our list\nfoo,bar\n1,2", { format: "sheet" })).rejects.toMatchObject({
      reading: { headerRow: 2, columns: [{ header: "foo", role: "ignored" }, { header: "bar" }] },
    });
  });
});
