// Which edges are mistakes. A logistic regression for each kind of mistake tells made-up edges from the graph's own, so
// an audit learns how far to trust the ranker on this graph. Bayes' rule then weighs in how rare mistakes are.
import { asLikelihoodRatio, fitChoices, scoreOption } from "../../probability/choice-model.js";
import { type ByCause, estimateShares, posteriorOf } from "../../probability/shares.js";
import { Random } from "../../random.js";
import { type ConceptEvidence, type Mistake, USUAL_SHARES } from "./edge-evidence.js";

/** The audited edges outweigh the usual shares once there are more than this many. */
const USUAL_SHARES_WEIGHT = 200;
const MAX_EXAMPLES = 4000;
const PRIOR_STRENGTH = 0.3;
/** The least probability that an edge is a mistake. A reviewer would rather turn down a few moves than miss a wrong edge. */
const LEAST_SUSPICION = 0.15;
/** Some right edges look exactly like mistakes. No graph can show how many, so every confidence errs low by this factor. */
const CAUTION = 0.85;

export interface Move {
  childId: number;
  fromId: number;
  toId: number;
  /** The probability that the concept is misplaced, and belongs at this destination. */
  confidence: number;
}

type Likelihoods = (features: number[]) => ByCause<Mistake | "right">;

/** Surest first. A concept may have several. */
export function possibleMoves(concepts: readonly ConceptEvidence[]): Move[] {
  const sample = new Random(1).sample(concepts, MAX_EXAMPLES);
  const sampledEdges = sample.flatMap(({ edges }) => edges.map(({ features }) => features));
  // The graph's own mistakes are among the examples of right edges, so a second fit leaves out those that the first finds.
  const rough = fitLikelihoods(sample, sampledEdges);
  const trusted = sampledEdges.filter((features) => posteriorOf(rough(features), USUAL_SHARES).right > 0.5);
  const likelihoodsOf = fitLikelihoods(sample, trusted);
  const shares = estimateShares(sampledEdges.map(likelihoodsOf), USUAL_SHARES, USUAL_SHARES_WEIGHT);

  const moves = concepts.flatMap(({ childId, edges }) =>
    edges.flatMap(({ parentId: fromId, features, destinations }) => {
      const suspicion = 1 - posteriorOf(likelihoodsOf(features), shares).right;
      if (suspicion < LEAST_SUSPICION) return [];
      return destinations.map(({ parentId: toId, probability }) => ({
        childId,
        fromId,
        toId,
        confidence: CAUTION * suspicion * probability,
      }));
    }),
  );
  return moves.sort((a, b) => b.confidence - a.confidence);
}

function fitLikelihoods(concepts: readonly ConceptEvidence[], rightEdges: readonly number[][]): Likelihoods {
  const ratioOf = (mistake: Mistake): ((features: number[]) => number) => {
    const choices = asLikelihoodRatio(
      concepts.flatMap(({ madeUp }) => (madeUp[mistake] ? { options: [madeUp[mistake]], right: [0] } : [])),
      rightEdges.map((features) => ({ options: [features], right: [] })),
    );
    if (choices.length === 0) return () => 0;
    const weights = fitChoices(choices, { mean: rightEdges[0].map(() => 0), strength: PRIOR_STRENGTH });
    return (features) => Math.exp(scoreOption(weights, features));
  };
  const nextDoor = ratioOf("nextDoor");
  const wrongLevel = ratioOf("wrongLevel");
  const anywhere = ratioOf("anywhere");
  return (features) => ({
    right: 1,
    nextDoor: nextDoor(features),
    wrongLevel: wrongLevel(features),
    anywhere: anywhere(features),
  });
}
