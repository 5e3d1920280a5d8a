// One of the two taxonomies of a crosswalk, with what lies above and below each concept as vectors.
import { memoised, reachable, sum } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { type ConceptData, Taxonomy, type TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import type { TermEncoder, Word } from "../parents/taxonomy/terms.js";
import { addInto, meanOf, normalise } from "../vectors.js";
import { addSmall, type SmallVector, smallVectorOf } from "./small-vector.js";

/** What all of a taxonomy's labels share is its language and its subject. Some of that is taken out of the vectors here. */
const CENTRING = 0.7;
/** What the concepts above count for, beside a concept's own label. */
const ABOVE_WEIGHT = 0.6;
/** Each child counts this much beside the label, until together they reach the most. */
const CHILD_WEIGHT = 0.7;
const MOST_CHILDREN_WEIGHT = 2;
/** Of a concept with many parents, only the nearest ancestors are followed. */
const MOST_ANCESTORS = 32;

export interface MappedConcept extends ConceptData {
  /** The names of a few of the items that are filed under it. They count as its children do. */
  items?: readonly string[];
}

export class Side {
  /** Parents come before their children. */
  readonly topDown: TaxonomyNode[];
  /** These three are by slot: the label with the concepts above it, with those below it, and how many are below it. */
  readonly withPath: SmallVector[] = [];
  readonly withBranch: SmallVector[] = [];
  readonly branchSizes: number[] = [];

  /** Nearest first. */
  readonly ancestorsOf = memoised((node: TaxonomyNode) => {
    let count = 0;
    return [...reachable(node.parents, ({ parents }) => (++count < MOST_ANCESTORS ? parents : []))];
  });

  /** 1 for a word that one label has, and less the more have it. */
  readonly rarityOf: (word: Word) => number;

  private constructor(readonly taxonomy: Taxonomy) {
    const counts = new Map<string, number>();
    for (const { names } of taxonomy.nodes)
      for (const stem of names[0].stems) counts.set(stem, (counts.get(stem) ?? 0) + 1);
    this.rarityOf = ({ stem }) => 1 / (1 + Math.log(counts.get(stem) ?? 1) / 2);
    const parentsLeft = taxonomy.nodes.map(({ parents }) => parents.length);
    const roots = taxonomy.nodes.filter(({ parents }) => parents.length === 0);
    this.topDown = [...reachable(roots, ({ children }) => children.filter(({ slot }) => --parentsLeft[slot] === 0))];
  }

  static async of(
    concepts: readonly MappedConcept[],
    encoder: TermEncoder,
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<Side> {
    const side = new Side(new Taxonomy(await encoder.concepts(concepts, onProgress)));
    const items = concepts.flatMap((concept) => concept.items ?? []);
    const vectors = (await encoder.labels(items, { keep: true })).reverse();
    await side.#blend(concepts.map((concept) => concept.items?.map(() => vectors.pop() as Float32Array) ?? []));
    return side;
  }

  async #blend(itemsBySlot: Float32Array[][]): Promise<void> {
    const { topDown, withPath, withBranch, branchSizes } = this;
    if (topDown.length === 0) return;
    const centre = meanOf(topDown.map(({ strong }) => strong.text));
    // The mean of a few labels is those labels.
    const share = (CENTRING * topDown.length) / (topDown.length + 10);
    const centred = (vector: Float32Array): Float32Array => normalise(addInto(vector.slice(), centre, -share));
    const blended = (own: Float32Array, others: SmallVector[], weight: number): SmallVector =>
      smallVectorOf(
        normalise(others.reduce((all, other) => addSmall(all, other, weight / others.length), centred(own))),
      );

    await mapInTurns(topDown, ({ slot, strong, parents }) => {
      const above = parents.map((parent) => withPath[parent.slot]);
      withPath[slot] = blended(strong.text, above, ABOVE_WEIGHT);
    });
    await mapInTurns(topDown.toReversed(), ({ slot, strong, children }) => {
      const below = [
        ...children.map((child) => withBranch[child.slot]),
        ...itemsBySlot[slot].map(centred).map(smallVectorOf),
      ];
      withBranch[slot] = blended(strong.text, below, Math.min(MOST_CHILDREN_WEIGHT, CHILD_WEIGHT * below.length));
      branchSizes[slot] = sum(children.map((child) => (1 + branchSizes[child.slot]) / child.parents.length));
    });
  }
}
