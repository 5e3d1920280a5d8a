// What holds whatever is edited, undone and merged.
import fc from "fast-check";
import { expect, it } from "vitest";
import { inversesOf, relationsOf } from "../../src/common/concept-properties.js";
import { globalId } from "../../src/common/global-id.js";
import { SEEDED } from "../support/arbitraries.js";
import { useServer } from "../support/server.js";
import { edits, RandomEditor } from "./random-editor.js";

const api = useServer();
const RUNS = { ...SEEDED, numRuns: 10, endOnFailure: true };

const KEYS = [..."abcdefg"];
const maybe = (...values) => fc.constantFrom("", ...values);
/** Few values, so that two versions have much in common. */
const CELLS = {
  label: fc.constantFrom("Pans", "Lids"),
  "label@de": maybe("Pfannen"),
  synonyms: maybe("Pots", "Pots;Woks"),
  "attribute:weight:number": maybe("1", "2"),
  "attribute:size:choice": maybe("S", "M", "L"),
};
/** A number past the last key gives a blank cell. A link may be to the concept itself, or close a cycle. */
const LINKS = { parent: fc.nat(8), related: fc.nat(12), "relation:fits:takes": fc.nat(12), replacedBy: fc.nat(40) };

const sheets = fc
  .tuple(fc.subarray(KEYS, { minLength: 4 }), fc.infiniteStream(fc.noBias(fc.record({ ...CELLS, ...LINKS }))))
  .map(([keys, rows]) => {
    const headers = Object.keys({ ...CELLS, ...LINKS });
    const cellsOf = (row) => headers.map((header) => (header in LINKS ? keys[row[header]] : row[header]));
    return [["id", ...headers], ...keys.map((key) => [key, ...cellsOf(rows.next().value)])].join("\n");
  });

const exported = async ({ graph }) => String(await api.export(graph, "turtle"));

it("a merge with no edits here equals a fresh import, but for the dropped concepts, which are deprecated", async () => {
  const property = fc.asyncProperty(fc.array(sheets, { minLength: 2, maxLength: 3 }), async (versions) => {
    const [merged, fresh] = [await RandomEditor.create(api), await RandomEditor.create(api)];
    for (const sheet of versions) expect((await merged.import(sheet, {})).merge.kept.items).toEqual([]);
    await fresh.import(versions.at(-1));
    const kept = await fresh.db.concept.findMany({ where: { graphId: fresh.graphId } });
    const where = { graphId: merged.graphId, key: { notIn: kept.map(({ key }) => key) } };
    for (const { id, deprecated } of await merged.db.concept.findMany({ where })) {
      expect(deprecated).toBe(true);
      await api.commit("deleteConcept", { conceptId: globalId("Concept", id), children: "REATTACH" });
    }
    // A choice that the source no longer uses stays declared.
    const withoutChoices = (turtle) => turtle.replace(/^.*<urn:taxograft:choices>.*\n/m, "");
    expect(withoutChoices(await exported(merged))).toBe(withoutChoices(await exported(fresh)));
  });
  await fc.assert(property, RUNS);
});

it("a merge with no change upstream alters nothing, also after conflicts were decided", async () => {
  const steps = edits({ minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(
    sheets,
    sheets,
    steps,
    fc.constantFrom("ours", "theirs"),
    async (first, second, own, conflicts) => {
      const editor = await RandomEditor.create(api);
      await editor.import(first, {});
      for (const step of own) await editor.attempt(step);
      expect((await editor.import(first, {})).change).toBeNull();
      await editor.import(second, { conflicts });
      expect((await editor.import(second, {})).change).toBeNull();
    },
  );
  await fc.assert(property, RUNS);
});

const START = `id,parent,label,related,relation:fits:takes,attribute:weight:number
a,,Pans,b,c,1
b,,Lids,,,
c,a,Pans,d,e,
d,b,Pans,,a,2
e,a,Lids,a,,
f,b,Lids,c,d,`;

async function faultsOf({ db, graphId }) {
  const concepts = await db.concept.findMany({ where: { graphId } });
  const edges = await db.edge.findMany({ where: { graphId } });
  const inverses = inversesOf(await db.relationType.findMany({ where: { graphId } }));

  const ends = concepts.flatMap((concept) => relationsOf(concept).map((link) => ({ from: concept.key, ...link })));
  const hasMirror = ({ from, name, key }) =>
    ends.some((other) => other.from === key && other.key === from && other.name === inverses.get(name));

  const current = concepts.filter(({ deprecated }) => !deprecated);
  const paths = current.flatMap(({ id, slug }) => {
    const parentIds = edges.filter(({ childId }) => childId === id).map(({ parentId }) => parentId);
    const isRoot = !current.some((other) => parentIds.includes(other.id));
    return [...parentIds, ...(isRoot ? ["top"] : [])].map((parent) => `${parent}/${slug}`);
  });
  return [...ends.filter((end) => !hasMirror(end)), ...paths.filter((path, index) => paths.indexOf(path) < index)];
}

it("keeps both ends of each link, and each slug unique among siblings", async () => {
  let undone = 0;
  const property = fc.asyncProperty(edits({ minLength: 15, maxLength: 25 }), async (steps) => {
    const editor = await RandomEditor.create(api);
    await editor.import(START);
    for (const step of steps) {
      if ((await editor.attempt(step)) && step.kind === "undo") undone++;
      expect(await faultsOf(editor)).toEqual([]);
    }
  });
  await fc.assert(property, RUNS);
  expect(undone).toBeGreaterThan(5);
});
