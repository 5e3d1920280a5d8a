// New terms as suppliers make them: "Bamboo Cutting Boards", for a graph that has "Cutting Boards" and no bamboo. Their
// unknown words make them look foreign beside the graph's own leaves.
import { sum } from "../../../common/collections.js";
import type { Random } from "../../random.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import { TaxonomyView } from "../taxonomy/view.js";
import type { IndexedName, NameIndex } from "./name-index.js";

const CONCEPTS_LOOKED_AT = 3000;
/** In this share of examples, the leaf that is qualified is hidden too. The rest qualify a label that the graph has. */
const SHARE_OF_HIDDEN_LEAVES = 0.25;
const SHARE_OF_TWO_QUALIFIERS = 0.25;

/** Labels with a word or two that one other concept alone has. Without `hiddenNames`, those words are unknown. */
export function qualify(
  index: NameIndex,
  most: number,
  random: Random,
): { text: string; hiddenNames: IndexedName[] }[] {
  const nodes = random.sample(new TaxonomyView(index.taxonomy).nodes, CONCEPTS_LOOKED_AT);
  const labelOf = ({ id }: TaxonomyNode): IndexedName => index.namesOf(id)[0];
  const leaves = nodes.filter(({ children }) => children.length === 0);
  const qualifiers = leaves.flatMap((leaf) => {
    const [word] = labelOf(leaf).wording.label;
    return word && index.isOnlyIn(leaf.id, word) ? { word: labelOf(leaf).spelling.words[0], source: leaf } : [];
  });
  if (qualifiers.length === 0) return [];

  // English puts a qualifier first, and French puts it last. A child that extends its parent's label shows which.
  const votes = nodes.flatMap((node) =>
    node.parents.map((parent) => {
      const own = labelOf(node).wording.spaced;
      const inherited = labelOf(parent).wording.spaced;
      return Number(own.endsWith(inherited)) - Number(own.startsWith(inherited));
    }),
  );
  const comesFirst = sum(votes) >= 0;

  return nodes.slice(0, most).flatMap((node) => {
    const chosen = random.sample(qualifiers, random.next() < SHARE_OF_TWO_QUALIFIERS ? 2 : 1);
    if (chosen.some(({ source }) => source === node)) return [];
    const words = chosen.map(({ word }) => word).join(" ");
    const hidden = chosen.map(({ source }) => source);
    if (node.children.length === 0 && random.next() < SHARE_OF_HIDDEN_LEAVES) hidden.push(node);
    return {
      text: comesFirst ? `${words} ${node.label}` : `${node.label} ${words}`,
      hiddenNames: hidden.flatMap(({ id }) => index.namesOf(id)),
    };
  });
}
