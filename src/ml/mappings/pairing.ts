// A source concept's shortlist of targets, as a round's network reads it. Learning and serving both come here.
import { mean, sum, unique } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { usualMatcherFor } from "../parents/matcher/usual-matcher.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import type { TermEncoder } from "../parents/taxonomy/terms.js";
import { logShare } from "../probability/log-share.js";
import type { Described } from "../probability/shortlist-network.js";
import { rowsOf, stack, topIndices } from "../vectors.js";
import { average, type Consensus, mix, type Spread } from "./consensus.js";
import { type FirstLook, firstLooks } from "./first-look.js";
import { closestNames, LIKENESS_FEATURES, likenessTo } from "./likeness.js";
import { type MappedConcept, Side } from "./side.js";
import { cosineOf } from "./small-vector.js";

/** How many targets come from each place. */
const LISTED = { own: 7, ofParent: 3, belowParent: 3, inherited: 2, ofChildren: 3, ofSiblings: 2 };
/** A family of more is searched only through the first look. */
const LARGEST_FAMILY = 100;
/** A concept leads the others of the shortlist, or trails them, by each of these. */
const COMPARED = ["name", "paths", "branches", "pathInBranch"].map((name) => LIKENESS_FEATURES.indexOf(name));

export interface Shortlist extends Described {
  targets: TaxonomyNode[];
}

export type Sides = Record<"source" | "target", readonly MappedConcept[]>;

export async function pairingOf(
  sides: Sides,
  encoder: TermEncoder,
  onProgress?: (fraction: number) => Promise<void>,
): Promise<Pairing> {
  const inThird = (third: number) => async (fraction: number) => onProgress?.((third + fraction) / 3);
  const source = await Side.of(sides.source, encoder, inThird(0));
  const target = await Side.of(sides.target, encoder, inThird(1));
  const looks = await firstLooks(source, target, usualMatcherFor(encoder.encoding).network, inThird(2));
  return Pairing.of(source, target, looks);
}

export class Pairing {
  /** By slot of the target: the cosine of the source's name that is most like it. */
  readonly #closestRivals: Float32Array;
  /** By slot of the source: the likenesses that the last round worked out, since the next needs most of them. */
  readonly #likenesses: { targets: readonly TaxonomyNode[]; rows: Float32Array }[] = [];
  #shareOfNamesakes = 0;

  private constructor(
    readonly source: Side,
    readonly target: Side,
    private readonly looks: readonly FirstLook[],
  ) {
    this.#closestRivals = new Float32Array(target.taxonomy.size);
  }

  static async of(source: Side, target: Side, looks: readonly FirstLook[]): Promise<Pairing> {
    const pairing = new Pairing(source, target, looks);
    const rivals = pairing.#closestRivals;
    const haveNamesakes = await mapInTurns(source.taxonomy.nodes, (own) => {
      const cosines = looks[own.slot].targets.map((slot) => {
        const [, , cosine] = closestNames(own, target.taxonomy.nodes[slot]);
        rivals[slot] = Math.max(rivals[slot], cosine);
        return cosine;
      });
      return Number(cosines.includes(1));
    });
    pairing.#shareOfNamesakes = mean(haveNamesakes);
    return pairing;
  }

  shortlistOf(own: TaxonomyNode, consensus: Consensus): Shortlist {
    const { source, target } = this;
    const look = this.looks[own.slot];
    const belief = consensus.beliefs[own.slot];
    const near = neighboursOf(own, consensus);
    const targets = this.#targetsOf(own, belief.any, near);
    const likenesses = this.#likenessesOf(own, targets);
    const leads = COMPARED.map((column) => Math.max(...likenesses.map((row) => row[column])));
    const placings = Object.values(near).map((spread) => placingIn(spread, target));

    const rows = targets.map((other, row) => {
      const looked = look.targets.indexOf(other.slot);
      const [same, under] = [look.same[looked] ?? 0, look.under[looked] ?? 0];
      const [wasAny, wasSame] = [belief.any.get(other) ?? 0, belief.same.get(other) ?? 0];
      return [
        ...likenesses[row],
        ...COMPARED.map((column, place) => likenesses[row][column] - leads[place]),
        Math.min(0, likenesses[row][COMPARED[0]] - this.#closestRivals[other.slot]),
        same,
        under,
        logShare(same),
        logShare(under),
        Math.sqrt(wasAny),
        Math.sqrt(wasSame),
        Math.min(1, consensus.claims[other.slot] - wasSame),
        ...placings.flatMap((placing) => placing(other)),
      ];
    });
    const context = [
      ...rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]))),
      ...consensus.overall,
      ...Object.values(near).map((spread) => sum(spread.values())),
      this.#shareOfNamesakes,
      logShare(look.foreign),
      Number(own.parents.length === 0),
      Number(own.children.length === 0),
      Math.log1p(Math.min(100, source.branchSizes[own.slot])) / 3,
      1 / own.names[0].stems.length,
      Number(own.names[0].readings.length > 1),
    ];
    return { targets, pairs: Float32Array.from(rows.flat()), context: Float32Array.from(context) };
  }

  #targetsOf(own: TaxonomyNode, before: Spread, near: Neighbours): TaxonomyNode[] {
    const { source, target } = this;
    const looked = this.looks[own.slot].targets.map((slot) => target.taxonomy.nodes[slot]);
    const likeliest = highestOf(before, LISTED.own);
    const ofParent = highestOf(near.parent, LISTED.ofParent);
    const ofChildren = highestOf(near.children, LISTED.ofChildren);
    const ofSiblings = highestOf(near.siblings, LISTED.ofSiblings);
    const parentsOf = (nodes: TaxonomyNode[]): TaxonomyNode[] => nodes.flatMap(({ parents }) => parents.slice(0, 2));
    const below = ofParent.slice(0, 2).flatMap(({ children }) => {
      const family = children.length > LARGEST_FAMILY ? [] : children;
      const cosines = family.map(({ slot }) => cosineOf(source.withBranch[own.slot], target.withBranch[slot]));
      return topIndices(cosines, LISTED.belowParent).map((place) => family[place]);
    });
    return unique([
      ...likeliest,
      ...looked,
      ...ofParent,
      ...below,
      ...highestOf(near.inherited, LISTED.inherited),
      ...ofChildren,
      ...ofSiblings,
      ...parentsOf([...likeliest.slice(0, 1), ...ofParent.slice(0, 1), ...ofChildren, ...ofSiblings]),
    ]);
  }

  #likenessesOf(own: TaxonomyNode, targets: readonly TaxonomyNode[]): Float32Array[] {
    const known = this.#likenesses.at(own.slot);
    const knownRows = known ? rowsOf(known.rows, LIKENESS_FEATURES.length) : [];
    const likeness = likenessTo(own, this.source, this.target);
    const rows = targets.map(
      (other) => knownRows[known?.targets.indexOf(other) ?? -1] ?? Float32Array.from(likeness(other)),
    );
    this.#likenesses[own.slot] = { targets, rows: stack(rows) };
    return rows;
  }
}

type Neighbours = Record<"parent" | "inherited" | "grandparent" | "children" | "branch" | "siblings", Spread>;

function neighboursOf({ slot, parents, children }: TaxonomyNode, consensus: Consensus): Neighbours {
  const { beliefs, inherited, ofChildren, ofBranch } = consensus;
  const ofSiblings = parents
    .filter((parent) => parent.children.length > 1)
    .map(({ slot: above, children: { length } }) =>
      mix([ofChildren[above], beliefs[slot].any], [length / (length - 1), -1 / (length - 1)]),
    );
  return {
    parent: average(parents.map((parent) => beliefs[parent.slot].any)),
    inherited: average(parents.map((parent) => inherited[parent.slot])),
    grandparent: average(parents.flatMap((parent) => parent.parents).map((above) => beliefs[above.slot].any)),
    children: ofChildren[slot],
    branch: average(children.map((child) => ofBranch[child.slot])),
    siblings: average(ofSiblings),
  };
}

/** How much of a spread is on a target, on its parents, anywhere above it, on its children, anywhere below it, and beside it. */
function placingIn(spread: Spread, { ancestorsOf }: Side): (other: TaxonomyNode) => number[] {
  const [onChildren, below] = [new Map<TaxonomyNode, number>(), new Map<TaxonomyNode, number>()];
  for (const [node, share] of spread) {
    for (const parent of node.parents) onChildren.set(parent, (onChildren.get(parent) ?? 0) + share);
    for (const ancestor of ancestorsOf(node)) below.set(ancestor, (below.get(ancestor) ?? 0) + share);
  }
  const on = (shares: Spread, nodes: readonly TaxonomyNode[]): number =>
    Math.min(1, sum(nodes.map((node) => shares.get(node) ?? 0)));
  return (other) => {
    const [own, under] = [spread.get(other) ?? 0, below.get(other) ?? 0];
    const beside = Math.max(0, on(below, other.parents) - own - under);
    const shares = [own, on(spread, other.parents), on(spread, ancestorsOf(other)), onChildren.get(other) ?? 0, under];
    return [...shares, beside].map(Math.sqrt);
  };
}

function highestOf(spread: Spread, count: number): TaxonomyNode[] {
  const nodes = [...spread.keys()];
  return topIndices([...spread.values()], count).map((place) => nodes[place]);
}
