// From a verdict's probabilities to the answers that a person can approve.
import { range, sum } from "../../common/collections.js";
import { type Counterpart, type Relation, RELATIONS } from "./relations.js";
import { optionOf, unlistedOption, type Verdict } from "./rounds.js";

/** The confidence is the probability that the concept has this relation to this target. */
export type MappingAnswer = Counterpart & { confidence: number };

/** Keeps the total above 0, when people rule out all that seemed possible. */
const LEAST_TOTAL = 1e-9;

/** The likeliest relation to each target, and "none", surest first. What was rejected gives its share to the rest. */
export function answersOf(verdict: Verdict, rejected: readonly Counterpart[]): MappingAnswer[] {
  const { targets, probabilities } = without(verdict, rejected);
  const answers = range(targets.length).map((row): MappingAnswer => {
    const [exact, close, broad, narrow] = RELATIONS.map((relation) => probabilities[optionOf(relation, row, targets)]);
    // An exact match is also a close one, as in SKOS.
    const equivalent: [Relation, number] = exact >= close ? ["EXACT", exact] : ["CLOSE", exact + close];
    const other: [Relation, number] = broad >= narrow ? ["BROAD", broad] : ["NARROW", narrow];
    const [relation, confidence] = equivalent[1] >= other[1] ? equivalent : other;
    return { relation, targetId: targets[row].id, confidence };
  });
  answers.push({ relation: "NONE", confidence: probabilities[unlistedOption("none", targets)] });
  return answers.filter(({ confidence }) => confidence > 0).sort((a, b) => b.confidence - a.confidence);
}

export function without({ targets, probabilities }: Verdict, rejected: readonly Counterpart[]): Verdict {
  if (rejected.length === 0) return { targets, probabilities };
  const left = probabilities.slice();
  for (const { relation, targetId } of rejected) {
    const row = targets.findIndex(({ id }) => id === targetId);
    if (relation === "NONE") left[unlistedOption("none", targets)] = 0;
    else if (row >= 0) left[optionOf(relation, row, targets)] = 0;
    if (relation === "CLOSE" && row >= 0) left[optionOf("EXACT", row, targets)] = 0;
  }
  const total = Math.max(LEAST_TOTAL, sum(left));
  return { targets, probabilities: left.map((probability) => probability / total) };
}
