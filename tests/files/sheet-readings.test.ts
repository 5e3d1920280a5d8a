// Sheets are read by their cells, whatever their headers say.
import fc from "fast-check";
import { expect, it } from "vitest";
import { Refusal } from "../../src/common/refusal.js";
import { readText } from "../support/read-text.js";

const read = (text, options) => readText("a.csv", text, options);
const TREE = ["Garden", "Garden > Hoses", "Garden > Rakes", "Hoses > Reels", "Kitchen", "Kitchen > Pans"];
const NODES = [
  ["Garden"],
  ["Garden", "Hoses"],
  ["Garden", "Hoses", "Reels"],
  ["Garden", "Rakes"],
  ["Kitchen"],
  ["Kitchen", "Pans"],
];
const pathsWith = (separator) => NODES.map((path) => path.join(separator)).join("\n");
const sheetOf = (header, cellsOf) => [header, ...NODES.map((path) => cellsOf(path).join())].join("\n");
const urisOf = (path) => [0, 1, 2].map((depth) => (path[depth] ? `urn:${path[depth]}` : ""));

it.each(
  Object.entries({
    WordPress:
      "term_id,name,slug,term_group,term_taxonomy_id,parent,count\n5,Garden,garden,0,15,0,5\n6,Hoses,hoses,0,16,5,6\n7,Reels,reels,0,17,6,5\n8,Rakes,rakes,0,18,5,0\n9,Kitchen,kitchen,0,19,0,0\n10,Pans,pans,0,20,9,1",
    Odoo: "id,name,parent_id/id\nx.g,Garden,\nx.h,Hoses,x.g\nx.e,Reels,x.h\nx.r,Rakes,x.g\nx.k,Kitchen,\nx.p,Pans,x.k",
    "Odoo's full names":
      "Name,Parent Category\nGarden,\nHoses,Garden\nReels,Garden / Hoses\nRakes,Garden\nKitchen,\nPans,Kitchen",
    SAP: "PRODH;STUFE;VTEXT\n00001;1;Garden\n0000100001;2;Hoses\n000010000100000001;3;Reels\n0000100002;2;Rakes\n00002;1;Kitchen\n0000200001;2;Pans",
    Finnish: "tunnus;nimike;ylätaso\n1;Garden;\n2;Hoses;1\n3;Reels;2\n4;Rakes;1\n5;Kitchen;\n6;Pans;5",
    "a known id and parent only":
      "id,parent_id,naziv\n1,0,Garden\n2,1,Hoses\n3,2,Reels\n4,1,Rakes\n5,0,Kitchen\n6,5,Pans",
    Magento:
      "entity_id,parent_id,position,level,name\n1,0,0,1,Garden\n2,1,1,2,Hoses\n3,2,1,3,Reels\n4,1,2,2,Rakes\n5,0,3,1,Kitchen\n6,5,1,2,Pans",
    ISCO: "ISCO08,Occupation\n1,Garden\n11,Hoses\n111,Reels\n12,Rakes\n2,Kitchen\n21,Pans",
    "a title above unknown headers":
      "Categories\nfoo,bar,baz\n1,Garden,\n2,Hoses,1\n3,Reels,2\n4,Rakes,1\n5,Kitchen,\n6,Pans,5",
    "a title of several cells":
      "Liste;;\nMandant 100;;Stand 2024\nGruppe;Wort;Ober\n01;Garden;\n02;Hoses;01\n03;Reels;02\n04;Rakes;01\n05;Kitchen;\n06;Pans;05",
    "a blank header": ",foo,bar\n1,Garden,\n2,Hoses,1\n3,Reels,2\n4,Rakes,1\n5,Kitchen,\n6,Pans,5",
    "running ids and roots under 0": "id,name,sup\n1,Garden,0\n2,Kitchen,0\n3,Hoses,1\n4,Rakes,1\n5,Pans,2\n6,Reels,3",
    "no header": "Garden,1,\nHoses,2,1\nReels,3,2\nRakes,4,1\nKitchen,5,\nPans,6,5",
    "nested sets": "name,lft,rgt\nPans,10,11\nGarden,1,8\nHoses,2,5\nReels,3,4\nRakes,6,7\nKitchen,9,12",
    "the ids of the ancestors": "id,name,ancestry\n1,Garden,\n2,Hoses,1\n3,Reels,1/2\n4,Rakes,1\n5,Kitchen,\n6,Pans,5",
    "dotted ids": "id,name,mpath\n1,Garden,1.\n2,Hoses,1.2.\n3,Reels,1.2.3.\n4,Rakes,1.4.\n5,Kitchen,5.\n6,Pans,5.6.",
    "a code before each label": "Activity\n01 Garden\n01.1 Hoses\n01.1.1 Reels\n01.2 Rakes\n02 Kitchen\n02.1 Pans",
    ESCO: [
      "Level 0 URI,Level 0 preferred term,Level 1 URI,Level 1 preferred term,Level 2 URI,Level 2 preferred term,Description,Level 0 code,Level 1 code",
      ...NODES.map(
        (path) =>
          [0, 1, 2].flatMap((depth) => (path[depth] ? [`urn:${path[depth]}`, path[depth]] : ["", ""])).join() +
          ",Text,S,",
      ),
    ].join("\n"),
    "levels that hold only URIs": sheetOf("Level 0 URI,Level 1 URI,Level 2 URI,preferredLabel", (path) => [
      ...urisOf(path),
      path.at(-1),
    ]),
    "the URIs of the levels above": sheetOf("conceptUri,preferredLabel,pillarUri,groupUri,skillUri", (path) => [
      `urn:${path.at(-1)}`,
      path.at(-1),
      ...urisOf(path.slice(0, -1)),
    ]),
    "relations whose roots have no row": sheetOf("conceptUri,conceptLabel,broaderUri,broaderLabel", (path) =>
      path.length > 1 ? [-1, -2].flatMap((end) => [`http://example.org/${path.at(end)}-1`, path.at(end)]) : [],
    ),
    "an unknown level above known ones": sheetOf("Univers,Famille,Sous-famille", (path) => path),
    "unknown levels before the labels": "Osasto,Ryhmä,Name\nGarden,Hoses,Reels\nGarden,Rakes,\nKitchen,Pans,",
    ...Object.fromEntries(
      [" > ", "/", " | ", "|", "::", "\\", " -> ", ".", ":", " » ", " - "].map((sign) => [
        sign,
        `Skill Path\n${pathsWith(sign)}`,
      ]),
    ),
  }),
)("reads %s", async (_, text) => {
  expect((await read(text)).tree).toEqual(TREE);
});

it.each([
  "id,name,active\n1,A,1\n2,B,1\n3,C,0\n4,D,1",
  "id,name,rank\n1,A,1\n2,B,2\n3,C,1\n4,D,2",
  "id,name,image\n1,A,img/a.png\n2,B,img/b.png\n3,C,img/c.png\n4,D,img/d.png",
  "id,name,price\n1,A,1.2\n2,B,1.3\n3,C,2.4\n4,D,1",
  "id,name,children\n11,A,12|13\n12,B,14\n13,C,\n14,D,",
  "id,name,next\n1,A,2\n2,B,3\n3,C,4\n4,D,",
])("finds no hierarchy in %j", async (text) => {
  expect((await read(text)).tree).toEqual(["A", "B", "C", "D"]);
});

it("names both readings when nothing decides between them", async () => {
  await expect(read("foo,bar,baz,qux\n11,Garden,,\n12,Shed,,\n13,Hoses,11,12\n14,Rakes,11,12")).rejects.toThrow(
    /Either column "baz" names .* or column "qux" names .*columns/,
  );
});

it("takes a parent for an id, though another concept has that as its label", async () => {
  const { records } = await read(
    "id,parent,label\nhome,,Home\nlamp,home,Lamp\ntwin,home,lamp\ndesk,lamp,Desk lamp\ndesk,home,Desk lamp",
  );
  expect(records.find(({ key }) => key === "desk").parents.map(({ key }) => key)).toEqual(["lamp", "home"]);
});

it("names a second reading that resolves almost as well, unless it says the same", async () => {
  const sheet = (second) =>
    [
      "foo,bar,baz,qux",
      ...Array.from({ length: 30 }, (_, row) =>
        [100 + row, `Item ${row}`, ...(row < 3 ? [] : [100 + (row % 3), row === 29 ? 999 : second(row)])].join(),
      ),
    ].join("\n");
  expect((await read(sheet((row) => 100 + (row % 2)))).notes).toMatch(
    /Either column "baz" .* or column "qux" .* first is taken/,
  );
  expect((await read(sheet((row) => 100 + (row % 3)))).notes).not.toMatch(/Either/);
});

it.each([
  ["a.dat", "1|0|g|Garden\n2|1|h|Hoses\n3|2|e|Reels\n4|1|r|Rakes\n5|0|k|Kitchen\n6|5|p|Pans"],
  ["a.txt", "500 Garden\n510 Hoses\n510.2 Reels\n520 Rakes\n600 Kitchen\n610 Pans"],
  ["a.txt", "500 Garden\n  731 Hoses\n    731.2 Reels\n  204 Rakes\n118 Kitchen\n  990 Pans"],
  [
    "a.txt",
    "Garden\n  NT: Hoses\n      Rakes\n  NT2: Reels\n\nReels\n  BT Hoses\n  SN For a long\n     hose.\n\nSkillets\n  USE: Pans\n\nPans\n  BT: Kitchen",
  ],
])("finds the tree in the plain text of %s (%#)", async (name, text) => {
  expect((await readText(name, text)).tree).toEqual(TREE);
});

it("decodes labels that are escaped as in HTML, but not those of its own export", async () => {
  expect((await read("id,name\n1,Soups &amp; Stews")).tree).toEqual(["Soups & Stews"]);
  expect((await read("id,name\n1,&amp;\n2,R&D")).tree).toEqual(["&amp;", "R&D"]);
  expect((await read("id,label\n1,&amp;")).tree).toEqual(["&amp;"]);
});

it("finds the parents of a long sheet that lie far from their children", async () => {
  const rows = Array.from(
    { length: 8000 },
    (_, id) => `n${id},Item ${id},${id < 7000 ? `n${7000 + (id % 1000)}` : ""}`,
  );
  expect((await read(["foo,bar,baz", ...rows].join("\n"))).tree).toContain("Item 7001 > Item 1");
});

it.each([
  [",Lost,1", /has no id/],
  ["9,Nuts, bolts,1", /has 4 cells/],
])("loses only the row %j, unless it is strict", async (row, problem) => {
  const text = `id,name,parent\n1,Garden,\n${row}\n2,Hoses,1`;
  expect(await read(text)).toMatchObject({ tree: ["Garden", "Garden > Hoses"], notes: expect.stringMatching(problem) });
  await expect(read(text, { strict: true })).rejects.toThrow(problem);
});

it("lets no stray quote swallow the rows below it", async () => {
  const { tree, notes } = await read('id,name,parent\n1,"Garden,\n2,Hoses,1\n3,"Nuts, bolts",1');
  expect([tree, notes]).toEqual([
    ["Garden", "Garden > Hoses", "Garden > Nuts, bolts"],
    expect.stringMatching(/quote opens/),
  ]);
});

it("leaves out the link to a label that two concepts have", async () => {
  const { tree, notes } = await read("id,label,parent name\n1,A,\n2,A,\n3,B,A");
  expect([tree, notes]).toEqual([["A", "A", "B"], expect.stringMatching(/line 2 or that on line 3/)]);
});

it("takes the labels that start with codes for a tree, in a plain list too", async () => {
  expect((await readText("a.txt", "K10  Saws\nK100  Hand saws\nK101  Band saws")).tree).toContain("Saws > Band saws");
});

it("takes a number with a final dot for a root, and not for a child of the same number", async () => {
  const { tree, notes } = await readText("a.txt", "1.\tGarden\n1.1\tHoses\n1.2\tRakes\n\n2.\tKitchen\n2.1\tPans");
  expect(tree).toEqual(["Garden", "Garden > Hoses", "Garden > Rakes", "Kitchen", "Kitchen > Pans"]);
  expect(notes).not.toContain("left out");
});

const above = (node, of, root = "") => (node.parent ? of(node.parent) : root);
const lineage = (node) => [...(node.parent ? lineage(node.parent) : []), node];
const [id, label] = [(node) => node.id, (node) => node.label];
const uri = (node) => `http://example.org/${node.id}`;
const LAYOUTS = {
  parentIds: (node) => [node.id, node.label, above(node, id)],
  rootZero: (node) => [node.id, node.label, above(node, id, 0)],
  rootNull: (node) => [node.id, node.label, above(node, id, "NULL"), `About the ${node.label}.`],
  rootSelf: (node) => [node.id, node.label, above(node, id, node.id)],
  parentUris: (node) => [uri(node), node.label, above(node, uri)],
  parentLabels: (node) => [node.label, above(node, label)],
  parentPaths: (node) => [node.label, lineage(node).slice(0, -1).map(label).join(".")],
  paths: (node) => [lineage(node).map(label).join(" > ")],
  slashPaths: (node) => [node.id, lineage(node).map(label).join("/")],
  idPaths: (node) => [node.id, node.label, `/${lineage(node).map(id).join("/")}/`],
  levels: (node) => [0, 1, 2, 3].map((depth) => lineage(node)[depth]?.label ?? ""),
  ancestorIds: (node) => [
    node.id,
    node.label,
    ...[0, 1, 2].map((depth) => lineage(node).slice(0, -1)[depth]?.id ?? ""),
  ],
  ancestorLabels: (node) => [node.label, ...[0, 1, 2].map((depth) => lineage(node).slice(0, -1)[depth]?.label ?? "")],
  levelUris: (node) => [
    node.label,
    ...[0, 1, 2, 3].map((depth) => (lineage(node)[depth] ? uri(lineage(node)[depth]) : "")),
  ],
  outline: (node) => [1, 2, 3, 4].map((depth) => (lineage(node).length === depth ? node.label : "")),
  codes: (node) => [node.code, node.label],
  depths: (node) => [lineage(node).length, node.label],
  nestedSets: (node) => [node.label, node.left, node.right],
};

/** In the order of an outline. `shape` has a list of children for each concept. */
function nodesOf(shape, firstId) {
  const nodes = [];
  let end = 0;
  const add = (children, index, parent) => {
    const count = nodes.length;
    const word = String.fromCharCode(65 + (count % 26), 97 + Math.floor(count / 26));
    const code = `${parent ? `${parent.code}.` : ""}${index + 1}`;
    const node = { id: firstId + count, label: `${word}ware`, code, parent, left: ++end, right: 0 };
    nodes.push(node);
    children.forEach((child, place) => add(child, place, node));
    node.right = ++end;
  };
  shape.forEach((children, index) => add(children, index, undefined));
  return nodes;
}

it.each(Object.keys(LAYOUTS))("gets the same graph from %s under any headers, or rarely a refusal", async (layout) => {
  const below = (depth) => (depth === 0 ? fc.constant([]) : fc.array(below(depth - 1), { maxLength: 3 }));
  const sheets = fc.record({
    shape: fc.array(below(3), { minLength: 1, maxLength: 4 }),
    firstId: fc.constantFrom(1, 500),
    headers: fc.shuffledSubarray(["foo", "zork", "qq", "Blip", "xy_z", "Wug wug"], { minLength: 5 }),
    order: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
    isJson: fc.boolean(),
  });
  const runs = 40;
  let refusals = 0;
  const property = fc.asyncProperty(sheets, async ({ shape, firstId, headers, order, isJson }) => {
    const nodes = nodesOf([[[[], []], []], ...shape], firstId);
    const rows = nodes.map(LAYOUTS[layout]);
    const places = order.filter((place) => place < rows[0].length);
    const text =
      isJson && places.length > 1
        ? JSON.stringify(rows.map((row) => Object.fromEntries(places.map((place) => [headers[place], row[place]]))))
        : [headers, ...rows].map((row) => places.map((place) => row[place]).join()).join("\n");
    const outcome = await read(text).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
    if (!outcome) refusals++;
    else expect(outcome.tree, text).toEqual(nodes.map((node) => lineage(node).slice(-2).map(label).join(" > ")).sort());
  });
  await fc.assert(property, { seed: 29, numRuns: runs, endOnFailure: true });
  expect(refusals).toBeLessThanOrEqual(runs / 10);
});

it("leaves out a last row of totals, but not a concept whose id or count only looks like one", async () => {
  const labelsOf = async (text) => (await read(text)).records.map(({ texts }) => texts[0].value).sort();
  const counts = "Level 1,Level 2,Products\nGarden,Hoses,4\nGarden,Rakes,2\nKitchen,Pans,7\n";
  const labels = ["Garden", "Hoses", "Kitchen", "Pans", "Rakes"];
  expect(await labelsOf(`${counts}Total,,13`)).toEqual(labels);
  expect(await labelsOf(`${counts}Kitchen,Pots,13`)).toEqual([...labels, "Pots"].sort());
  expect(await labelsOf("id,parent,label\n1,,Garden\n2,1,Hoses\n3,1,Rakes\n6,,Kitchen")).toContain("Kitchen");
});
