// Before slugs and relations, `related` had one end, and a merge left it behind.
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { Editor } from "../properties/editor.js";
import { useServer } from "../support/server.js";

const api = useServer();

const SHEET = `id,parent,label,replacedBy
kitchen,,Kitchen,
pans,kitchen,Pans,
lids,kitchen,Lids,
covers,kitchen,Lids,
woks,kitchen,Woks,
skillets,,Skillets,pans`;
const RELATED = { pans: ["lids", "skillets", "http://example.org/pan"], woks: ["skillets"], skillets: ["covers"] };

/** The graph's archive as version 3 would have written it, had it had those links. */
async function asVersion3({ graph }) {
  const older = (row) => {
    const links = (RELATED[row.key] ?? []).map((value) => ({ kind: "RELATED", value }));
    const kept = Object.entries(row).filter(([column]) => !/slug|attributes|relations/.test(column));
    return { ...Object.fromEntries(kept), texts: [...row.texts, ...links] };
  };
  const text = String(gunzipSync(await api.export(graph, "archive")));
  const [header, ...lines] = text
    .trim()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  for (const line of lines.filter(({ rows }) => rows)) {
    if (line.table === "concepts") line.rows = line.rows.map(older);
    for (const effect of line.rows) if (effect.table_name === "concepts") effect.before &&= effect.before.map(older);
  }
  return gzipSync([{ ...header, version: 3 }, ...lines].map((line) => JSON.stringify(line)).join("\n"));
}

it("gives them both ends and moves them to successors, and undoing an old rename harms no link or slug", async () => {
  const original = await Editor.create(api, SHEET);
  await original.edit("updateConcept", "woks", { label: "Kadai" });
  await original.edit("updateConcept", "covers", { label: "Tops" });
  await original.edit("updateConcept", "lids", { label: "Tops" });
  const shop = await Editor.create(api, await asVersion3(original));

  const others = ["covers", "lids", "woks"];
  const links = others.flatMap((key) => [`${key} related pans`, `pans related ${key}`]).sort();
  expect(await shop.links()).toEqual(links);
  expect(await shop.csv()).toContain("http://example.org/pan");
  expect((await shop.concept("skillets", "texts { kind }")).texts).toEqual([{ kind: "PREFERRED_LABEL" }]);
  const slugs = await shop.all("slug");
  expect(slugs).toMatchObject({ lids: { slug: "tops" }, covers: { slug: expect.stringMatching(/^tops-/) } });

  await shop.undo();
  expect((await shop.concept("lids", "label")).label).toBe("Lids");
  expect([await shop.links(), await shop.all("slug")]).toEqual([links, slugs]);
});
