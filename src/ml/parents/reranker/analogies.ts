import { addInto, normalise } from "../../vectors.js";
import { meanParent } from "./parent-regression.js";
import type { Comparison } from "./signals.js";
import type { Votes } from "./shortlist.js";

const MAX_NEIGHBOURS = 30;
/** How much of a child's difference from another their parents share. */
const SHARED_DIFFERENCE = 0.5;

export interface Analogies {
  /** The direction of the neighbours' parents. */
  parent: Float32Array;
  /** That, moved as the query differs from the neighbours: "cat food" is to "dog food" as its parent is to "dog supplies". */
  shifted: Float32Array;
}

export function analogiesOf({ query, view }: Comparison, [voters]: Votes): Analogies {
  const { label } = query.strong;
  const parent = new Float32Array(label.length);
  const difference = new Float32Array(label.length);
  const placedVoters = [...voters].filter(([node]) => view.parentsOf(node).length > 0);
  for (const [node, vote] of placedVoters.slice(0, MAX_NEIGHBOURS)) {
    addInto(parent, meanParent(node, view.parentsOf(node)), vote);
    addInto(difference, label, vote);
    addInto(difference, node.strong.label, -vote);
  }
  const shifted = addInto(parent.slice(), difference, SHARED_DIFFERENCE);
  return { parent: normalise(parent), shifted: normalise(shifted) };
}
