// Examples from the graph itself: concepts that are hidden, and looked for again.
import { chunks } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import type { Random } from "../../random.js";
import { type Query, queryFor } from "../taxonomy/query.js";
import { couldBeLeaf, isPlacedLeaf, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { candidatesFor } from "./candidates.js";
import type { ConceptIndex } from "./concept-index.js";
import type { Solved } from "./examples.js";

const CONCEPTS_PER_REPORT = 100;
const MAX_REJECTED = 8;
/** A large family would otherwise teach that its parent is the answer to everything. */
const MAX_OF_FAMILY = 5;

export type HiddenConcept = Query & { node: TaxonomyNode };

/**
 * A taxonomy grows wider and deeper. A leaf that is hidden by itself shows the first. Hidden with all its siblings, it
 * shows the second: without those examples, a model learns that a leaf is never a parent.
 */
export function hiddenConcepts(nodes: readonly TaxonomyNode[], most: number, random: Random): HiddenConcept[] {
  const leaves = nodes.filter(isPlacedLeaf);
  const given = new Set(leaves);
  const families = [...new Set(leaves.flatMap(({ parents }) => parents))].filter(couldBeLeaf);
  const ofFamilies = families.flatMap(({ children }) =>
    random.sample(children, MAX_OF_FAMILY).filter((child) => given.has(child)),
  );
  const hidden = (node: TaxonomyNode, hiding: Query["hiding"]): HiddenConcept => ({
    ...queryFor(node),
    node,
    hiding,
    // The parents that people rejected are hard negatives.
    forced: hiding === "branch" ? node.rejected?.filter((other) => other !== node).slice(0, MAX_REJECTED) : [],
  });
  const deeper = random.sample(ofFamilies, Math.floor(most / 3)).map((node) => hidden(node, "family"));
  return [...random.sample(leaves, most - deeper.length).map((node) => hidden(node, "branch")), ...deeper];
}

export async function solve(
  hidden: readonly HiddenConcept[],
  index: ConceptIndex,
  report?: (fraction: number) => Promise<void>,
): Promise<Solved[]> {
  const solved: Solved[] = [];
  for (const some of chunks(hidden, CONCEPTS_PER_REPORT)) {
    const found = await mapInTurns(some, (query): Solved => {
      const cause = query.hiding === "family" ? "deeper" : "wider";
      return { ...candidatesFor(query, index), cause, concepts: query.node.parents };
    });
    solved.push(...found);
    await report?.(solved.length / hidden.length);
  }
  return solved;
}
