// Whatever is edited and undone, links have two ends and siblings have slugs of their own.
import fc from "fast-check";
import { expect, it } from "vitest";
import { inversesOf, relationsOf } from "../../src/common/concept-properties.js";
import { SEEDED } from "../support/arbitraries.js";
import { useServer } from "../support/server.js";
import { edits, RandomEditor } from "./random-editor.js";

const api = useServer();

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
  await fc.assert(property, { ...SEEDED, numRuns: Number(process.env.RUNS ?? 10), endOnFailure: true });
  expect(undone).toBeGreaterThan(5);
});
