// MRC-CE's third stage: rules for what no score should let through.
import { foldName } from "../../common/names.js";
import { isHyphen, isNominal } from "../language/language.js";
import { contains, type Item, type Span } from "./item.js";

export type ExclusivePair = readonly [string, string];

export interface ScoredSpan extends Span {
  folded: string;
  score: number;
  /** That a concept ends at its last unit. */
  endProbability: number;
  /** "NSAID" in "is not an NSAID", "laptop" in "a sleeve for your laptop". */
  isDisowned: boolean;
}

/** A word that the reader itself takes for a head is no bare modifier, whatever follows it. */
const HEAD_PROBABILITY = 0.3;

/** "is ancient costume drama" */
function hasFunctionWordAtAnEnd({ units }: Item, { first, last }: ScoredSpan): boolean {
  return [units[first], units[last]].some(({ tag }) => tag === "FUNCTION" || tag === "PUNCTUATION");
}

/** "railway", from "railway station" */
function isBareModifier({ units }: Item, span: ScoredSpan, all: readonly ScoredSpan[]): boolean {
  const modifies = isNominal(units.at(span.last + 1)) || isHyphen(units, span.last + 1);
  const isInLonger = all.some((other) => other.last > span.last && contains(other, span));
  return modifies && isInLonger && span.endProbability < HEAD_PROBABILITY;
}

/** "president", from "vice president" */
function followsPrivative({ units, language }: Item, { first }: ScoredSpan): boolean {
  const before = first - (isHyphen(units, first - 1) ? 2 : 1);
  return before >= 0 && language.privatives.includes(units[before].folded);
}

/** `selected` is surest first. Of an exclusive pair the longer stays if it contains the other, and else the surer. */
export function prune<C extends ScoredSpan>(
  item: Item,
  selected: readonly C[],
  exclusivePairs: readonly ExclusivePair[],
): C[] {
  const sound = selected.filter(
    (span) =>
      !span.isDisowned &&
      !hasFunctionWordAtAnEnd(item, span) &&
      !isBareModifier(item, span, selected) &&
      !followsPrivative(item, span),
  );
  const excluded = new Set<C>();
  for (const pair of exclusivePairs.map((names) => names.map(foldName))) {
    const both = sound.filter(({ folded }) => pair.includes(folded));
    if (both.length === 2) excluded.add(both[1].folded.includes(both[0].folded) ? both[0] : both[1]);
  }
  return sound.filter((span) => !excluded.has(span));
}
