// What the matcher makes of each source concept alone, before anything is known of its neighbours' matches.
import { chunks, unique } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { VectorIndex } from "../encoder/vector-index.js";
import { candidatesFor } from "../parents/matcher/candidates.js";
import { USUAL_SHARES } from "../parents/matcher/causes.js";
import { ConceptIndex } from "../parents/matcher/concept-index.js";
import { causesOf, type MatcherNetwork, probabilitiesOf } from "../parents/matcher/matcher.js";
import { spellingKeys } from "../parents/spelling/spelling.js";
import { type Query, queryFor } from "../parents/taxonomy/query.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import { dot, meanDirection, normalise, topIndices } from "../vectors.js";
import type { Side } from "./side.js";
import { addSmall } from "./small-vector.js";

const CONCEPTS_PER_TURN = 32;
/** Fewer than for a term, since the rounds add the targets that its neighbours point to. */
const SCORED = 20;
/** How many targets are kept: the matcher's likeliest, and those with the most alike names and surroundings. */
const KEPT = { byMatcher: 8, byName: 4, bySurroundings: 7 };
const COMPARED_BY_SURROUNDINGS = 48;
/** The targets of a concept's synonyms are looked up by spelling, for this many synonyms. */
const MOST_SYNONYMS = 8;

export interface FirstLook {
  /** The slots of the targets worth a closer look. */
  targets: number[];
  /** By target: the matcher's probabilities that the concept is the same as it, and that it goes under it. */
  same: number[];
  under: number[];
  foreign: number;
}

/** By slot of the source. The target must have a concept. */
export async function firstLooks(
  source: Side,
  target: Side,
  matcher: MatcherNetwork,
  onProgress?: (fraction: number) => Promise<void>,
): Promise<FirstLook[]> {
  const index = new ConceptIndex(target.taxonomy);
  const bySurroundings = new VectorIndex();
  await mapInTurns(target.topDown, (node) => bySurroundings.put(node.slot, surroundingsOf(target, node)));

  const looks: FirstLook[] = [];
  for (const nodes of chunks(source.taxonomy.nodes, CONCEPTS_PER_TURN)) {
    const shortlists = await mapInTurns(nodes, (node) => {
      const alike = bySurroundings
        .nearest(surroundingsOf(source, node), KEPT.bySurroundings, undefined, COMPARED_BY_SURROUNDINGS)
        .map(({ slot }) => target.taxonomy.nodes[slot]);
      const forced = unique([...namesakesOf(node, index).slice(0, KEPT.byName), ...alike]);
      return { ...candidatesFor({ ...asQuery(node), forced }, index, [], SCORED), forced };
    });
    matcher.logits(shortlists).forEach((logits, place) => {
      const { anchors, forced } = shortlists[place];
      const probabilities = probabilitiesOf(logits, causesOf(shortlists[place]), USUAL_SHARES);
      const [same, under] = [probabilities, probabilities.slice(anchors.length)];
      const either = anchors.map((_, row) => same[row] + under[row]);
      const likenesses = anchors.map(({ strong }) => dot(strong.label, nodes[place].strong.label));
      const rows = unique([
        ...forced.keys(),
        ...topIndices(either, KEPT.byMatcher),
        ...topIndices(likenesses, KEPT.byName),
      ]);
      looks.push({
        targets: rows.map((row) => anchors[row].slot),
        same: rows.map((row) => same[row]),
        under: rows.map((row) => under[row]),
        foreign: probabilities[probabilities.length - 1],
      });
    });
    await onProgress?.(looks.length / source.taxonomy.size);
  }
  return looks;
}

function surroundingsOf({ withPath, withBranch }: Side, { slot }: TaxonomyNode): Float32Array {
  const path = addSmall(new Float32Array(withPath[slot].bytes.length), withPath[slot]);
  return normalise(addSmall(path, withBranch[slot]));
}

function asQuery(node: TaxonomyNode): Query {
  const above = [...node.parents.slice(0, 1), ...(node.parents.at(0)?.parents.slice(0, 1) ?? [])];
  const pathVector = above.length > 0 ? meanDirection(above.map(({ vector }) => vector)) : undefined;
  return { ...queryFor(node), node: undefined, pathVector };
}

/** The matcher reads a term's label only. */
function namesakesOf({ names }: TaxonomyNode, index: ConceptIndex): TaxonomyNode[] {
  const keys = names.slice(0, 1 + MOST_SYNONYMS).flatMap(({ spelling }) => spellingKeys(spelling));
  return unique(keys.flatMap((key) => index.find(key).map(({ node }) => node)));
}
