// Which of a parent's children a new term takes over. It is learnt by hiding concepts one at a time: an inner one should
// take its children back, and a leaf should take none.
import { mapInTurns } from "../../../processes/turns.js";
import { type Choice, fitChoicesInTurns, scoreOption } from "../../probability/choice-model.js";
import type { Random } from "../../random.js";
import { softmax, topIndices } from "../../vectors.js";
import { queryFor } from "../taxonomy/query.js";
import type { Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import { Typicality } from "../taxonomy/typicality.js";
import { ADOPTION_FEATURES, type Adoptable, describerOf } from "./features.js";
import USUAL_WEIGHTS from "./usual-weights.json" with { type: "json" };

const HIDDEN_CONCEPTS = 800;
/** The probability that each child after the first needs. A wrong move does more harm than a missed one. */
const SURE_ENOUGH = 0.7;
/** One family's children are much alike, so each tells less than a hidden concept does. */
const PRIOR_STRENGTH = { whether: 2, which: 50 };

/** By the names of the features, so that stored weights still answer when those change. */
export interface AdoptionWeights {
  /** Sets the children against "none of them". */
  whether: Partial<Record<string, number>>;
  /** For each child by itself, if the term takes any. */
  which: Partial<Record<string, number>>;
}

function inOrder(weights: AdoptionWeights["which"]): number[] {
  return ADOPTION_FEATURES.map((name) => weights[name] ?? 0);
}

export async function adoptionExamples(taxonomy: Taxonomy, random: Random): Promise<Choice[]> {
  const describe = describerOf(taxonomy, new Typicality(taxonomy));
  const placed = taxonomy.nodes.filter(({ parents }) => parents.length > 0);
  const examples = await mapInTurns(random.sample(placed, HIDDEN_CONCEPTS), (node) => {
    const { children, options } = describe({ ...queryFor(node), hiding: "alone" }, node.parents[0]);
    return { options, right: children.flatMap((child, row) => (child.parents.includes(node) ? row : [])) };
  });
  return examples.filter(({ options }) => options.length > 0);
}

/** A small graph stays near the weights that ship, which were learnt from other taxonomies. */
export async function fitAdoption(
  examples: readonly Choice[],
  start: AdoptionWeights = USUAL_WEIGHTS,
  strength = PRIOR_STRENGTH,
): Promise<AdoptionWeights> {
  async function fit(model: keyof AdoptionWeights, choices: readonly Choice[]): Promise<Record<string, number>> {
    const weights = await fitChoicesInTurns(choices, { mean: inOrder(start[model]), strength: strength[model] });
    return Object.fromEntries(ADOPTION_FEATURES.map((name, place) => [name, weights[place]]));
  }
  const eachChild = examples
    .filter(({ right }) => right.length > 0)
    .flatMap(({ options, right }) =>
      options.map((features, row) => ({ options: [features], right: right.includes(row) ? [0] : [] })),
    );
  return { whether: await fit("whether", examples), which: await fit("which", eachChild) };
}

/** Surest first. None, unless it is likelier that the first belongs under the term than that the term is a leaf. */
export function adopted({ children, options }: Adoptable, weights: AdoptionWeights): TaxonomyNode[] {
  const whether = inOrder(weights.whether);
  const which = inOrder(weights.which);
  const scoreOfNone = 0;
  const scores = Float32Array.from([scoreOfNone, ...options.map((features) => scoreOption(whether, features))]);
  const [takesNone] = softmax(scores);
  const takenIfAny = options.map((features) => 1 / (1 + Math.exp(-scoreOption(which, features))));
  const probabilityOf = (row: number): number => (1 - takesNone) * takenIfAny[row];
  const order = topIndices(takenIfAny, takenIfAny.length);
  if (order.length === 0 || probabilityOf(order[0]) <= takesNone) return [];
  return order.filter((row, rank) => rank === 0 || probabilityOf(row) >= SURE_ENOUGH).map((row) => children[row]);
}
