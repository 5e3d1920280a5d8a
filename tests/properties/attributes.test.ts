import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { Editor, SHOP } from "./editor.js";

const api = useServer();
const DECLARATIONS = "attributes { name type choices inherited }";

async function shopWith(...attributes) {
  const shop = await Editor.create(api, SHOP);
  for (const attribute of attributes) await shop.change("declareAttribute", attribute);
  return shop;
}

const set = (shop, key, ...values) => shop.edit("setAttributeValues", key, { values });

const EVERY_TYPE = [
  { name: "blurb", type: "TEXT" },
  { name: "fragile", type: "BOOLEAN", inherited: false },
  { name: "größe / size", type: "CHOICE", choices: ["L", "S"] },
  { name: "image", type: "URL" },
  { name: "weight", type: "NUMBER" },
];

it("stores each type in one form, and refuses a value that does not fit", async () => {
  const shop = await shopWith(...EVERY_TYPE);
  await set(
    shop,
    "pans",
    { name: "fragile", value: "Yes" },
    { name: "größe / size", value: " ｓ " },
    { name: "blurb", value: "Küche".normalize("NFD") },
    { name: "image", value: "https://example.org/pan.png" },
    { name: "weight", value: "1.50" },
  );
  expect((await shop.concept("pans", "attributes { value number boolean }")).attributes).toEqual([
    { value: "Küche", number: null, boolean: null },
    { value: "true", number: null, boolean: true },
    { value: "S", number: null, boolean: null },
    { value: "https://example.org/pan.png", number: null, boolean: null },
    { value: "1.5", number: 1.5, boolean: null },
  ]);

  const before = await shop.values();
  const conceptId = await shop.id("pans");
  for (const [value, field, message] of [
    [{ name: "weight", value: "2 kg" }, "value", /takes a number/],
    [{ name: "weight", value: "1,250" }, "value", /could be 1250 or 1.25/],
    [{ name: "weight", value: "2", language: "de" }, "language", /no language/],
    [{ name: "fragile", value: "maybe" }, "value", /true or false/],
    [{ name: "größe / size", value: "M" }, "value", /one of "L", "S"/],
    [{ name: "image", value: "ftp://example.org" }, "value", /starts with http/],
    [{ name: "colour", value: "red" }, "name", /declares no attribute "colour"/],
  ]) {
    const values = [{ name: "blurb", value: "Fine" }, value];
    expect((await api.mutate("setAttributeValues", { conceptId, values })).userErrors).toMatchObject([
      { field: expect.arrayContaining(["values", "1", field]), message: expect.stringMatching(message) },
    ]);
  }
  expect(await shop.values()).toEqual(before);
});

it("inherits from the nearest ancestor, in the reader's language, and follows a move", async () => {
  const shop = await shopWith(...EVERY_TYPE);
  await set(
    shop,
    "kitchen",
    { name: "blurb", value: "Cook" },
    { name: "blurb", value: "Kochen", language: "DE" },
    { name: "weight", value: "1" },
    { name: "fragile", value: "true" },
  );
  await set(shop, "pans", { name: "weight", value: "2" });
  const held = async () =>
    (await shop.concept("woks", 'attributes(language: "de-AT") { value inheritedFrom { key } }')).attributes.map(
      ({ value, inheritedFrom }) => `${value} from ${inheritedFrom.key}`,
    );
  expect(await held()).toEqual(["Kochen from kitchen", "2 from pans"]);

  await set(shop, "kitchen", { name: "blurb", value: null, language: "de" });
  await shop.edit("moveConcept", "woks", { parentId: "lids" });
  expect(await held()).toEqual(["Cook from kitchen", "1 from kitchen"]);
  await shop.edit("moveConcept", "woks", { parentId: "garden" });
  expect(await held()).toEqual([]);
});

it("changes a declaration only if every value fits, and undoes that and its removal", async () => {
  const shop = await shopWith({ name: "weight", type: "TEXT" });
  await set(shop, "pans", { name: "weight", value: "2,50" });
  const heavy = await set(shop, "lids", { name: "weight", value: "heavy" });
  const toNumber = () => shop.change("declareAttribute", { name: "weight", type: "NUMBER" });
  await expect(toNumber()).rejects.toThrow(/"lids" would not fit/);

  await shop.undo(heavy);
  const converted = await toNumber();
  expect(await shop.values()).toEqual(["pans weight=2.5"]);
  const removed = await shop.change("removeAttribute", { name: "weight" });
  expect([await shop.values(), await shop.read(DECLARATIONS)]).toEqual([[], { attributes: [] }]);

  await shop.undo(removed);
  await shop.undo(converted);
  expect(await shop.values()).toEqual(["pans weight=2,50"]);
  expect(await shop.read(DECLARATIONS)).toMatchObject({ attributes: [{ type: "TEXT" }] });
});

it.each([{ value: "1.2.3" }, { value: "2", language: "de" }])(
  "refuses an undoing that would leave %o as a number",
  async (value) => {
    const shop = await shopWith({ name: "weight", type: "NUMBER" });
    const toText = await shop.change("declareAttribute", { name: "weight", type: "TEXT" });
    await set(shop, "pans", { name: "weight", ...value });
    await expect(shop.undo(toText)).rejects.toThrow(/"Pans" would be left with a value of "weight"/);
  },
);

it("gives the target of a merge the values that it lacks", async () => {
  const shop = await shopWith(...EVERY_TYPE);
  await set(shop, "lids", { name: "weight", value: "1" }, { name: "blurb", value: "Covers" });
  await set(shop, "pans", { name: "weight", value: "2" });
  await shop.edit("mergeConcept", "lids", { intoId: "pans" });
  expect((await shop.values()).filter((value) => value.startsWith("pans"))).toEqual([
    "pans blurb=Covers",
    "pans weight=2",
  ]);
});

it("round-trips values and declarations through every format", async () => {
  const shop = await shopWith(...EVERY_TYPE);
  await api.commit("addEdge", { parentId: await shop.id("garden"), childId: await shop.id("pans") });
  await set(
    shop,
    "pans",
    { name: "blurb", value: '=1+1, "so"\nthey say' },
    { name: "blurb", value: "Panelas", language: "pt-BR" },
    { name: "fragile", value: "no" },
    { name: "größe / size", value: "S" },
    { name: "image", value: "https://example.org/a,b" },
    { name: "weight", value: "-1.125" },
  );
  await set(shop, "lids", { name: "größe / size", value: "L" }, { name: "weight", value: "1e-7" });
  for (const format of ["csv", "turtle", "jsonld", "archive"]) {
    const copy = await shop.copy(format);
    expect(await copy.values(), format).toEqual(await shop.values());
    expect(await copy.read(DECLARATIONS), format).toEqual(await shop.read(DECLARATIONS));
  }
  // A number is no formula, so it needs no guard.
  expect(await shop.csv()).toContain(",-1.125");
  const revision = await shop.revision();
  await shop.import(await shop.csv(), { prune: "true" });
  expect(await shop.revision()).toBe(revision);
});

describe("a sheet", () => {
  it("maps its columns by the columns option, which declares the attributes until it is undone", async () => {
    const sheet = "Code;Name;Gewicht;Lager;Größe\na;Pfanne;1.250,5;WAHR;M\nb;Topf;0,125;nein;m \nc;Wok;−3;;XL";
    const columns = "id,label,attribute:weight:number,attribute:stocked:boolean:own,attribute:size:choice";
    const shop = await Editor.create(api, sheet, { columns });
    expect(await shop.values()).toEqual([
      ...["a size=M", "a stocked=true", "a weight=1250.5"],
      ...["b size=M", "b stocked=false", "b weight=0.125"],
      ...["c size=XL", "c weight=-3"],
    ]);
    expect((await shop.read(DECLARATIONS)).attributes).toMatchObject([
      { name: "size", choices: ["M", "XL"] },
      { name: "stocked", inherited: false },
      { name: "weight", type: "NUMBER" },
    ]);
    await shop.undo();
    expect(await shop.read(DECLARATIONS)).toEqual({ attributes: [] });
  });

  it("reads a number with two meanings as the rest of its column is written, and says so", async () => {
    const shop = await Editor.create(api);
    const { warnings } = await shop.import(
      "id;label;attribute:de:number;attribute:en:number;attribute:unknown:number\n" +
        "a;A;1.250;1,250;1,250\nb;B;12,5;1 000.5;980",
    );
    expect(await shop.values()).toEqual(["a de=1250", "a en=1250", "b de=12.5", "b en=1000.5", "b unknown=980"]);
    expect(warnings).toMatch(/"1.250" is read as 1250/);
    expect(warnings).toMatch(/"unknown".*could be 1250 or 1.25/);
  });

  it("finds a declared attribute whatever the case of its header, and keeps the first of two values", async () => {
    const shop = await shopWith({ name: "weight", type: "NUMBER" });
    const { warnings } = await shop.import("id,Attribute: Weight\npans,2\npans,3\nlids,1\nlids,1.0");
    expect(await shop.values()).toEqual(["lids weight=1", "pans weight=2"]);
    expect(warnings).toMatch(/^"pans" has "3" as well as "2".*first is kept\.$/);
  });

  it("prunes a blank value, but neither a mistyped one nor one that it has no column for", async () => {
    const shop = await shopWith(...EVERY_TYPE);
    await shop.import("id,attribute:weight,attribute:blurb\npans,2,Fry\nlids,1,");
    const sheet = "id,attribute:weight\npans,\nlids,1 kg";
    await expect(shop.import(sheet, { strict: "true" })).rejects.toThrow(/Line 3: "weight" takes a number/);
    await shop.import(sheet, { prune: "true" });
    expect(await shop.values()).toEqual(["lids weight=1", "pans blurb=Fry"]);
  });
});
