import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { Editor, SHOP } from "./editor.js";

const api = useServer();

async function linkedShop() {
  const shop = await Editor.create(api, SHOP);
  await shop.change("declareRelationType", { name: "fits", inverse: "takes" });
  await shop.edit("relateConcepts", "lids", { otherId: "woks", type: "fits" });
  await shop.edit("relateConcepts", "woks", { otherId: "hoses" });
  return shop;
}
const LINKS = ["hoses related woks", "lids fits woks", "woks related hoses", "woks takes lids"];

async function relatedTexts(shop, key) {
  const { texts } = await shop.concept(key, "texts { kind value }");
  return texts.filter(({ kind }) => kind === "RELATED").map(({ value }) => value);
}

it("makes and removes a link at both ends, from either", async () => {
  const shop = await linkedShop();
  expect(await shop.links()).toEqual(LINKS);
  expect(await shop.edit("relateConcepts", "woks", { otherId: "lids", type: "takes" })).toBeUndefined();
  await shop.edit("unrelateConcepts", "woks", { otherId: "lids", type: "takes" });
  await shop.edit("unrelateConcepts", "hoses", { otherId: "woks" });
  expect(await shop.links()).toEqual([]);

  await expect(shop.edit("relateConcepts", "woks", { otherId: "woks" })).rejects.toThrow(/itself/);
  await expect(shop.edit("relateConcepts", "woks", { otherId: "lids", type: "x" })).rejects.toThrow(/no relation "x"/);
  await expect(shop.change("declareRelationType", { name: "takes" })).rejects.toThrow(/inverse is "fits"/);
});

it("follows merges, deletions and the removal of a type, and the undoing of each", async () => {
  const shop = await linkedShop();
  for (const [edit, links] of [
    [() => shop.edit("mergeConcept", "woks", { intoId: "pans" }), LINKS.map((link) => link.replace("woks", "pans"))],
    [() => shop.edit("mergeConcept", "woks", { intoId: "lids" }), ["hoses related lids", "lids related hoses"]],
    [() => shop.edit("deleteConcept", "pans", { children: "DELETE" }), []],
    [() => shop.change("removeRelationType", { name: "takes" }), ["hoses related woks", "woks related hoses"]],
  ]) {
    const changeId = await edit();
    expect(await shop.links()).toEqual(links.toSorted());
    await shop.undo(changeId);
    expect(await shop.links()).toEqual(LINKS);
  }
});

it("lists a link to a deprecated concept only when asked", async () => {
  const shop = await linkedShop();
  await shop.edit("deprecateConcept", "woks");
  expect(
    await shop.concept("lids", "relations { totalCount } all: relations(includeDeprecated: true) { totalCount }"),
  ).toEqual({ relations: { totalCount: 0 }, all: { totalCount: 1 } });
});

it("edits mappings, notes and related concepts as texts", async () => {
  const shop = await linkedShop();
  const texts = [
    { kind: "PREFERRED_LABEL", value: "Woks" },
    { kind: "SCOPE_NOTE", value: "Round-bottomed\nonly" },
    { kind: "EXACT_MATCH", value: "http://example.org/wok" },
    { kind: "RELATED", value: "garden" },
  ];
  await shop.edit("setConceptTexts", "woks", { texts });
  expect((await shop.concept("woks", "texts { kind value }")).texts).toEqual(texts);
  expect(await shop.links()).toEqual([
    "garden related woks",
    "lids fits woks",
    "woks related garden",
    "woks takes lids",
  ]);
});

it("links a concept that a file named before it came, and keeps the name when its coming is undone", async () => {
  const shop = await Editor.create(api, SHOP);
  const naming = await shop.import("id,related\nwoks,ladles");
  const [{ id: namingId }] = (await shop.read("changes(first: 1) { nodes { id } }")).changes.nodes;
  expect([naming.updated, await shop.links()]).toEqual([1, []]);
  const coming = await shop.add("ladles", "Ladles");
  expect(await shop.links()).toEqual(["ladles related woks", "woks related ladles"]);
  await expect(shop.undo(namingId)).rejects.toThrow(/in the way/);
  await shop.undo(coming);
  expect(await relatedTexts(shop, "woks")).toEqual(["ladles"]);
});

it("round-trips through every format", async () => {
  const shop = await linkedShop();
  await shop.change("declareRelationType", { name: "rivals" });
  await shop.edit("relateConcepts", "garden", { otherId: "kitchen", type: "rivals" });
  await shop.edit("relateConcepts", "lids", { otherId: "pans", type: "fits" });
  const types = "relationTypes { name inverse }";
  for (const format of ["csv", "turtle", "jsonld", "archive"]) {
    const copy = await shop.copy(format);
    expect([await copy.links(), await copy.read(types)], format).toEqual([await shop.links(), await shop.read(types)]);
  }
  const revision = await shop.revision();
  await shop.import(await shop.csv(), { prune: "true" });
  expect(await shop.revision()).toBe(revision);
});

describe("a sheet", () => {
  it("can list several keys in a cell, and is told of those that are unknown", async () => {
    const shop = await Editor.create(api, SHOP);
    await shop.add("a;b", "A key with a semicolon");
    const { warnings } = await shop.import(
      'id,relation:fits:takes,relation:related\nlids,pans; woks;pots,\nhoses,a;b,"garden, woks"',
    );
    expect((await shop.links()).filter((link) => /^(lids|hoses)/.test(link))).toEqual([
      ...["hoses fits a;b", "hoses related garden", "hoses related woks"],
      ...["lids fits pans", "lids fits woks"],
    ]);
    expect(warnings).toMatch(/^"lids" is linked to "pots", which is no other concept/);
  });

  it("prunes the links of its own rows only", async () => {
    const shop = await linkedShop();
    await shop.edit("relateConcepts", "hoses", { otherId: "garden", type: "fits" });
    await shop.import("id,relation:fits\nwoks,\nhoses,", { prune: "true" });
    expect(await shop.links()).toEqual(LINKS);
  });

  it("is told when the graph has another inverse", async () => {
    const shop = await linkedShop();
    const { warnings } = await shop.import("id,relation:Fits:holds\nlids,pans");
    expect(warnings).toMatch(/inverse of "fits" is "holds" in the file, and "takes" in the graph/);
    expect(await shop.links()).toContain("pans takes lids");
  });
});
