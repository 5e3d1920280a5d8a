import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { Editor, SHOP } from "./editor.js";

const api = useServer();

const suffixOf = (key) => createHash("md5").update(key).digest("hex").slice(0, 6);
const slugOf = async (shop, key) => (await shop.concept(key, "slug")).slug;
async function keyAt(shop, path) {
  return (await shop.read(`conceptByPath(slugs: ${JSON.stringify(path.split("/"))}) { key }`)).conceptByPath?.key;
}

describe("a slug", () => {
  it("is made from a label in any script", async () => {
    const slugs = {
      "Men’s Shoes & Boots": "mens-shoes-boots",
      "Crème Brûlée": "creme-brulee",
      Straßenschuhe: "strassenschuhe",
      "LEGO® Sets™ 🎁": "lego-sets",
      "Зелёный чай": "зелёный-чай",
      Καφές: "καφές",
      "厨房、用品": "厨房-用品",
      ﾊﾞｯｸﾞ: "バッグ",
      "हिंदी किताबें": "हिंदी-किताबें",
      "주방 용품": "주방-용품",
      "???": suffixOf("???"),
    };
    const shop = await Editor.create(api, ["label", ...Object.keys(slugs)].join("\n"));
    const made = Object.entries(await shop.all("slug")).map(([key, { slug }]) => [key, slug]);
    expect(Object.fromEntries(made)).toEqual(slugs);
    expect(await keyAt(shop, "ЗЕЛЁНЫЙ-ЧАЙ".normalize("NFD"))).toBe("Зелёный чай");
  });

  it("stays through a rename, and leads on after it is replaced or its concept is merged", async () => {
    const shop = await Editor.create(api, SHOP);
    await shop.edit("updateConcept", "pans", { label: "Frying pans" });
    expect(await slugOf(shop, "pans")).toBe("pans");
    const chosen = await shop.edit("setConceptSlug", "pans", { slug: "Skillets" });
    expect([await keyAt(shop, "kitchen/skillets/woks"), await keyAt(shop, "kitchen/pans/woks")]).toEqual([
      "woks",
      "woks",
    ]);
    await shop.undo(chosen);
    expect(await keyAt(shop, "kitchen/skillets")).toBeUndefined();

    await shop.edit("mergeConcept", "pans", { intoId: "lids" });
    expect(await keyAt(shop, "kitchen/pans/woks")).toBe("woks");
    expect(await shop.read('conceptsByKeys(keys: ["pans"]) { key }')).toEqual({ conceptsByKeys: [{ key: "lids" }] });
  });

  it("is refused if a sibling has it, or a URL cannot", async () => {
    const shop = await Editor.create(api, SHOP);
    await expect(shop.edit("setConceptSlug", "pans", { slug: "LIDS" })).rejects.toThrow(/sibling "Lids"/);
    await expect(shop.edit("setConceptSlug", "garden", { slug: "kitchen" })).rejects.toThrow(/sibling "Kitchen"/);
    await expect(shop.edit("setConceptSlug", "pans", { slug: "a/b" })).rejects.toThrow(/cannot stand in a URL/);
    await shop.edit("setConceptSlug", "hoses", { slug: "lids" });
    expect(await keyAt(shop, "garden/lids")).toBe("hoses");
  });

  it("of a newcomer among namesakes gets a suffix, and its other paths still lead to it", async () => {
    const shop = await Editor.create(api, `${SHOP}\ncovers,garden,Lids`);
    const [parentId, childId] = [await shop.id("garden"), await shop.id("lids")];
    await api.commit("addEdge", { parentId, childId });
    expect(await slugOf(shop, "lids")).toBe(`lids-${suffixOf("lids")}`);
    expect([await keyAt(shop, "garden/lids"), await keyAt(shop, "kitchen/lids")]).toEqual(["covers", "lids"]);
    // Nobody chose a slug, so the sheet has the columns that it always had.
    expect(await shop.csv()).toMatch(/^\ufeffid,parent,label,definition\r\n/);
    await shop.undo();
    expect(await slugOf(shop, "lids")).toBe("lids");
  });

  it("is unique also when a sibling has the suffixed one", async () => {
    const shop = await Editor.create(api, SHOP);
    await shop.edit("setConceptSlug", "pans", { slug: `lids-${suffixOf("covers")}` });
    await shop.add("covers", "Lids", "kitchen");
    expect(new Set(await Promise.all(["pans", "lids", "covers"].map((key) => slugOf(shop, key)))).size).toBe(3);
  });

  it("in a sheet is left out if a sibling keeps it, but two siblings can swap theirs", async () => {
    const shop = await Editor.create(api, SHOP);
    const { warnings } = await shop.import(
      "id,definition,taxograft:slug\npans,Flat,lids\nlids,Round,\nkitchen,,garden\ngarden,,kitchen",
    );
    expect(warnings).toMatch(/^"pans" cannot have the slug "lids", which its sibling "lids" has/);
    expect(await shop.all("slug")).toMatchObject({
      pans: { slug: "pans" },
      lids: { slug: "lids" },
      kitchen: { slug: "garden" },
      garden: { slug: "kitchen" },
    });
  });

  it("that somebody chose travels in every format", async () => {
    const shop = await Editor.create(api, SHOP);
    await shop.edit("setConceptSlug", "pans", { slug: "сковороды" });
    await shop.edit("updateConcept", "lids", { label: "Covers" });
    for (const format of ["csv", "turtle", "jsonld", "archive"])
      expect(await (await shop.copy(format)).all("slug"), format).toEqual(await shop.all("slug"));
  });
});

describe("a manual order", () => {
  async function outlineOf(shop) {
    const { tree } = await shop.read("tree(depth: 2) { concept { key } children { concept { key } } }");
    return tree.map(({ concept, children }) => `${concept.key}: ${children.map((child) => child.concept.key).join()}`);
  }
  async function order(shop, parent, ...keys) {
    const conceptIds = await Promise.all(keys.map((key) => shop.id(key)));
    return shop.change("orderSiblings", { parentId: parent && (await shop.id(parent)), conceptIds });
  }

  it("puts the listed siblings first, until it is ended or undone", async () => {
    const shop = await Editor.create(api, `${SHOP}\nbowls,kitchen,Bowls`);
    await order(shop, null, "kitchen");
    await order(shop, "kitchen", "pans");
    const ordered = ["kitchen: pans,bowls,lids", "garden: hoses"];
    expect(await outlineOf(shop)).toEqual(ordered);
    expect(await order(shop, "kitchen", "pans")).toBeUndefined();
    await expect(order(shop, "kitchen", "lids", "hoses")).rejects.toThrow(/2 of the list is not among the children/);

    await order(shop, "kitchen");
    expect(await outlineOf(shop)).toEqual(["kitchen: bowls,lids,pans", "garden: hoses"]);
    await shop.undo();
    await shop.edit("deleteConcept", "kitchen", { children: "DELETE" });
    await shop.undo();
    expect(await outlineOf(shop)).toEqual(ordered);
  });

  it("travels in a sheet and an archive, with a place under each parent", async () => {
    const shop = await Editor.create(api, `${SHOP}\npans,garden,Pans\nlids,garden,Lids`);
    await order(shop, null, "kitchen", "garden");
    await order(shop, "kitchen", "pans", "lids");
    await order(shop, "garden", "lids", "pans");
    for (const format of ["csv", "archive"])
      expect(await outlineOf(await shop.copy(format)), format).toEqual([
        "kitchen: pans,lids",
        "garden: lids,pans,hoses",
      ]);
  });

  it("comes from a sheet of nothing but ids and positions, or from one of levels", async () => {
    const shop = await Editor.create(api, SHOP);
    await shop.import("id,taxograft:position\nlids,20\npans,10");
    expect(await outlineOf(shop)).toEqual(["garden: hoses", "kitchen: pans,lids"]);

    const levels = await Editor.create(api, "Level 1,Level 2,Sort\nB,,1\nB,Y,1\nB,X,2\nA,,2", {
      columns: ",,position",
    });
    expect(await outlineOf(levels)).toEqual(["B: B > Y,B > X", "A: "]);
  });
});
