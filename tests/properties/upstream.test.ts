import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { importOptions } from "../../src/files/import-options.js";
import { readCase } from "../support/cases.js";
import { useServer } from "../support/server.js";
import { Editor, SHOP } from "./editor.js";

const api = useServer();
const SOURCE = { source: "vendor" };
const PREVIEW = { ...SOURCE, dryRun: "true" };

const fromVendor = (sheet = SHOP) => Editor.create(api, sheet, SOURCE);
const listed = ({ items }) => items.map(({ key, field }) => `${key} ${field}`).sort();
const without = (sheet, ...keys) => sheet.replaceAll(new RegExp(`\n(${keys.join("|")}),.*`, "g"), "");

async function expectNoChangeFrom(shop, sheet) {
  const revision = await shop.revision();
  const { merge } = await shop.import(sheet, SOURCE);
  expect([merge.applied.count, merge.conflicts.count, await shop.revision()]).toEqual([0, 0, revision]);
}

describe("with edits on both sides", () => {
  const NEXT = `${without(SHOP, "hoses").replace("Pans", "Cookware").replace("woks,pans", "woks,kitchen").replace("Garden", "Yard")}
pots,pans,Pots`;
  async function editedShop() {
    const shop = await fromVendor();
    await shop.edit("updateConcept", "pans", { label: "Skillets" });
    await shop.edit("updateConcept", "garden", { label: "Outdoors" });
    await shop.edit("updateConcept", "woks", { addSynonyms: ["Kadai"] });
    await shop.add("mine", "Mine", "lids");
    return shop;
  }

  it("previews what is applied, kept and in conflict, and imports nothing until all is decided", async () => {
    const shop = await editedShop();
    const before = await shop.csv();
    const { merge } = await shop.import(NEXT, PREVIEW);
    expect(listed(merge.applied)).toEqual(["hoses status", "pots concept", "woks parent"]);
    expect(listed(merge.kept)).toEqual(["mine concept", "woks synonym"]);
    expect(merge).toMatchObject({
      undecided: 2,
      conflicts: { items: [{ base: ["Pans"], ours: ["Skillets"], theirs: ["Cookware"], winner: null }, {}] },
    });
    const theirs = merge.conflicts.items[0].id;
    await expect(shop.import(NEXT, { ...SOURCE, theirs })).rejects.toThrow(/1 thing was changed.*label of "Outdoors"/);
    expect(await shop.csv()).toBe(before);

    await shop.edit("updateConcept", "pans", { label: "Frying pans" });
    await expect(shop.import(NEXT, { ...SOURCE, theirs, conflicts: "ours" })).rejects.toThrow(/no conflict/);
  });

  it("follows the decisions, does not ask again, and asks again once it is undone", async () => {
    const shop = await editedShop();
    const before = await shop.csv();
    const preview = await shop.import(NEXT, PREVIEW);
    await shop.import(NEXT, { ...SOURCE, theirs: preview.merge.conflicts.items[0].id, conflicts: "ours" });
    expect(await shop.edges()).toEqual([
      "garden>hoses",
      "kitchen>lids",
      "kitchen>pans",
      "kitchen>woks",
      "lids>mine",
      "pans>pots",
    ]);
    expect(await shop.csv()).toMatch(/garden,,Outdoors.*pans,kitchen,Cookware.*Kadai/s);
    await expectNoChangeFrom(shop, NEXT);

    await shop.undo();
    expect(await shop.csv()).toBe(before);
    expect(await shop.import(NEXT, PREVIEW)).toEqual(preview);
  });

  it("merges alike after a journey in an archive", async () => {
    const shop = await editedShop();
    expect(await (await shop.copy("archive")).import(NEXT, PREVIEW)).toEqual(await shop.import(NEXT, PREVIEW));
  });

  it("overwrites and moves when no source is named", async () => {
    const shop = await editedShop();
    expect((await shop.import(NEXT)).merge).toBeNull();
    expect(await shop.csv()).toMatch(/garden,,Yard.*hoses,garden/s);
    expect((await shop.edges()).filter((edge) => edge.endsWith("woks"))).toEqual(["kitchen>woks"]);
  });
});

describe("no concept falls to the top", () => {
  it("when its parent goes upstream", async () => {
    const shop = await fromVendor();
    await shop.add("mine", "Mine", "woks");
    const next = without(SHOP, "pans", "woks");
    await shop.import(next, SOURCE);
    expect(await shop.edges()).toEqual(["garden>hoses", "kitchen>lids", "kitchen>mine", "kitchen>pans", "pans>woks"]);
    await expectNoChangeFrom(shop, next);
  });

  it("when it comes under a parent that was deleted here", async () => {
    const shop = await fromVendor();
    await shop.edit("deleteConcept", "lids");
    const next = `${SHOP}\nglass,lids,Glass lids`;
    expect(listed((await shop.import(next, PREVIEW)).merge.conflicts)).toEqual(["lids concept"]);
    await shop.import(next, { ...SOURCE, conflicts: "ours" });
    expect(await shop.edges()).toContain("kitchen>glass");
    await expectNoChangeFrom(shop, next);
  });

  it("when the moves of the two sides would close a cycle", async () => {
    const shop = await fromVendor();
    await shop.edit("moveConcept", "lids", { parentId: "pans" });
    const { warnings } = await shop.import(SHOP.replace("pans,kitchen", "pans,lids"), SOURCE);
    expect(warnings).toMatch(/would close a cycle/);
    expect(await shop.edges()).toEqual(["garden>hoses", "kitchen>pans", "pans>lids", "pans>woks"]);
  });
});

it("gives the new children and links of a concept that was merged here to its successor", async () => {
  const shop = await fromVendor();
  await shop.edit("mergeConcept", "lids", { intoId: "pans" });
  const next = `${SHOP.replace("label", "label,related")}\nglass,lids,Glass lids\nknobs,kitchen,Knobs,lids`;
  await shop.import(next, SOURCE);
  expect(await shop.edges()).toContain("pans>glass");
  expect(await shop.links()).toEqual(["knobs related pans", "pans related knobs"]);
  expect((await shop.concept("lids", "texts { kind }")).texts).toEqual([{ kind: "PREFERRED_LABEL" }]);
  await expectNoChangeFrom(shop, next);
});

it("takes no deletion here for a change upstream, where the file names a concept that was made here", async () => {
  const shop = await fromVendor();
  await shop.add("sheds", "Sheds", "garden");
  const next = `${SHOP}\nrakes,sheds,Rakes`;
  await shop.import(next, SOURCE);
  await shop.edit("deleteConcept", "sheds", { children: "REATTACH" });
  await expectNoChangeFrom(shop, next);
});

it("leaves no link to a concept that stays deleted here", async () => {
  const shop = await fromVendor();
  await shop.edit("deleteConcept", "lids");
  await shop.import(`${SHOP.replace("label", "label,related")},lids`, { ...SOURCE, conflicts: "ours" });
  expect(await shop.csv()).not.toContain("lids");
});

describe("attributes", () => {
  const sheet = (size, weight = 1) =>
    `id,label,attribute:size:choice,attribute:weight:number,relation:fits:takes\na,A,S,${weight},b\nb,B,${size},,`;

  it("take the choices that are new upstream, and survive a mistyped value", async () => {
    const shop = await fromVendor(sheet("M"));
    await shop.import(sheet("XL", "1 kg"), SOURCE);
    expect(await shop.values()).toEqual(["a size=S", "a weight=1", "b size=XL"]);
  });

  it("that were removed here stay removed, as do relation types", async () => {
    const shop = await fromVendor(sheet("M"));
    await shop.change("removeAttribute", { name: "size" });
    await shop.change("removeRelationType", { name: "fits" });
    await expectNoChangeFrom(shop, sheet("M"));
    await shop.import(sheet("XL"), { ...SOURCE, conflicts: "theirs" });
    expect(await shop.values()).toEqual(["a weight=1", "b size=XL"]);
  });
});

it("leaves the concepts of another source alone, and refuses a sheet that cannot be a whole source", async () => {
  const shop = await fromVendor();
  await shop.import("id,parent,label\ntoys,,Toys\nkites,toys,Kites", { source: "toymaker" });
  await expectNoChangeFrom(shop, SHOP);
  await expect(shop.import("id,definition\npans,Flat", SOURCE)).rejects.toThrow(/cannot stand for a whole source/);
  expect((await shop.read("conceptCount")).conceptCount).toBe(8);
});

it("names only the fault that a blank source has", () => {
  expect(() => importOptions({ kind: "taxonomy", source: " " })).toThrow(/^(?!.*conflicts).*source/s);
});

describe("a concept that the source drops", () => {
  const NEXT = without(SHOP, "lids");
  const statusOf = (shop, key) => shop.concept(key, "deprecated replacedBy { key }");

  it("is deprecated, keeps its entities, and comes back when the source lists it again", async () => {
    const shop = await fromVendor();
    await shop.import("key,name,concepts\na,Glass lid,lids", { kind: "entities" });
    const { warnings } = await shop.import(NEXT, SOURCE);
    expect(warnings).toMatch(/deprecated: "Lids".*1 entity stays filed under the deprecated "Lids"/s);
    expect(await statusOf(shop, "lids")).toMatchObject({ deprecated: true });
    expect((await shop.read("entities(unfiled: true) { totalCount }")).entities.totalCount).toBe(0);
    await expectNoChangeFrom(shop, NEXT);

    await shop.import(SHOP, SOURCE);
    expect(await statusOf(shop, "lids")).toMatchObject({ deprecated: false });
  });

  it("stays as it is once it has been reinstated, deleted or merged here", async () => {
    const shop = await fromVendor();
    const next = without(SHOP, "lids", "hoses", "woks");
    await shop.edit("mergeConcept", "woks", { intoId: "pans" });
    await shop.import(next, SOURCE);
    expect(await statusOf(shop, "woks")).toEqual({ deprecated: true, replacedBy: { key: "pans" } });
    await shop.edit("reinstateConcept", "lids");
    await shop.edit("deleteConcept", "hoses");
    await shop.import(next, SOURCE);
    expect(await statusOf(shop, "lids")).toMatchObject({ deprecated: false });
    expect(await statusOf(shop, "hoses")).toBeNull();
  });

  it("is replaced by the OBO term that has it as alt_id", async () => {
    const options = { ...SOURCE, filename: "boats.obo" };
    const shop = await Editor.create(api, readCase("steps/obo-alt-id", "v1.obo"), options);
    await shop.import(readCase("steps/obo-alt-id", "v2.obo"), options);
    expect(await statusOf(shop, "X:3")).toEqual({ deprecated: true, replacedBy: { key: "X:2" } });
  });
});

it("deletes no values for a column that the file lacks, but does for a blank cell", async () => {
  const header = "id,parent,label,label@de,definition,attribute:size,relation:fits:takes,related,replacedBy";
  const shop = await fromVendor(`${header}\na,,A,Ah,First,S,b,b,\nb,a,B,,,,,,\nc,a,C,,,,,,b`);
  const before = await shop.csv();
  const { warnings } = await shop.import("id,label\na,A\nb,B\nc,C", SOURCE);
  expect(warnings).toMatch(/no column for .*"definition".*"size"/);
  expect(await shop.csv()).toBe(before);

  await shop.import("id,label,definition,attribute:size\na,A,,\nb,B,,\nc,C,,", SOURCE);
  expect(await shop.values()).toEqual([]);
  expect(await shop.csv()).toMatch(/^(?!.*First).*Ah/s);
});

describe("a source remembers", () => {
  const ODD = "Alpha,Beta,Gamma,Name\na,,Pans,Ann\nb,a,Woks,Bob";
  const ROLES = { ...SOURCE, columns: "id,parent,label,ignored" };

  it("the roles of its columns by their headers, also in an archive", async () => {
    const shop = await (await Editor.create(api, ODD, ROLES)).copy("archive");
    await expectNoChangeFrom(shop, ODD);
    const { warnings } = await shop.import("Name,Gamma,Alpha,Beta\nAnn,Pans,a,\nBob,Woks,b,a\nCy,Lids,c,a", SOURCE);
    expect(warnings).toBe("");
    expect(await shop.all("label")).toEqual({ a: { label: "Pans" }, b: { label: "Woks" }, c: { label: "Lids" } });
    expect(await shop.edges()).toEqual(["a>b", "a>c"]);
    await expect(shop.import("Gamma,Beta\nPans,", SOURCE)).rejects.toThrow(/ids in the column "alpha"/);
  });

  it("a later correction, until that is undone", async () => {
    const shop = await Editor.create(api, ODD, ROLES);
    await shop.import(ODD, { ...SOURCE, labelColumn: "Name" });
    await expectNoChangeFrom(shop, ODD);
    expect(await shop.concept("a", "label")).toEqual({ label: "Ann" });
    await shop.undo();
    await expectNoChangeFrom(shop, ODD);
    expect(await shop.concept("a", "label")).toEqual({ label: "Pans" });
  });

  it.each([
    [
      "the places of columns with no header",
      "Pans,,a\nWoks,a,b",
      { format: "sheet", headerRow: 0, columns: "label,parent,id" },
    ],
    ["what makes two paths one concept", "Kitchen > Pans\nKitchen > Pans > Woks", { identity: "label" }],
  ])("%s", async (_, file, options) => {
    await expectNoChangeFrom(await Editor.create(api, file, { ...SOURCE, ...options }), file);
  });
});

it("takes the longest name of a source with the longest key", async () => {
  // Postgres would compress a text that repeats itself.
  const random = (length) =>
    String.fromCharCode(
      ...fc.sample(fc.noBias(fc.integer({ min: 0x4e00, max: 0x9fa5 })), { numRuns: length, seed: 1 }),
    );
  const source = random(200).split("").reverse().join("");
  const shop = await Editor.create(api, `id,label\n${random(800)},Pans`, { source });
  expect(await shop.import(`id,label\n${random(800)},Woks`, { source })).toMatchObject({ updated: 1 });
  expect(await shop.import(`name\n${random(2000)}`, { kind: "entities" })).toMatchObject({ created: 1 });
});
