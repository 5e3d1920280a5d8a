// From what the matcher found about a term to the probability of each answer, alone or as one of a list.
import { sum } from "../../../common/collections.js";
import { type ByCause, posteriorOf } from "../../probability/shares.js";
import { type Cause, CAUSES, isNew, type Odds, sharesOfList } from "./causes.js";

/** How far a parent gains from the other terms of a list that go under it, and how many it takes to matter. */
const CROWDING_POWER = 0.6;
const CROWDING_SMOOTHING = 0.5;
const CROWDING_ROUNDS = 3;

/** That a term is the same as a concept, or goes under it. */
export interface Answer {
  conceptId: number;
  cause: Cause;
  likelihood: number;
  /** Of a parent: the share of the graph's concepts that are its children. */
  familyShare?: number;
  /** Of a parent: its children that belong under the term, surest first. Absent if none does. */
  adoptIds?: number[];
}

export interface Match {
  /** Of each cause's answers together, those that are not listed included. */
  likelihoods: ByCause<Cause>;
  /** The likeliest of each cause. */
  answers: Answer[];
}

/** A concept on a term's shortlist. */
export interface Listed {
  conceptId: number;
  isLeaf: boolean;
  /** Of the branch that the parents are wanted from. */
  isOutside: boolean;
}

/** One answer for a term. It has no concept if it is a dismissal, or is not to be listed. */
export type Chosen = Pick<Answer, "cause"> & { conceptId?: number };

/** Whether two answers would be the same suggestion. */
export function isSameAnswer(a: Chosen, b: Chosen): boolean {
  return a.conceptId === b.conceptId && isNew(a) === isNew(b);
}

export type Weighed<T> = T & { confidence: number; odds: Odds };

export interface Verdict {
  /** The probability that the term is new and belongs in the graph. */
  novelty: number;
  /** Surest first. Their confidences assume that it is. */
  parents: Weighed<Answer>[];
  /** Surest first. */
  synonyms: Weighed<Answer>[];
  dismissal: Weighed<object>;
}

export function verdictOn({ likelihoods, answers }: Match, shares: ByCause<Cause>): Verdict {
  const posterior = posteriorOf(likelihoods, shares);
  const novelty = posterior.deeper + posterior.wider;
  const weighed = (some: Answer[], assumed: number): Weighed<Answer>[] =>
    some
      .map((answer) => {
        const { cause, likelihood } = answer;
        const givenCause = likelihood && Math.min(1, likelihood / likelihoods[cause]);
        return {
          ...answer,
          confidence: (posterior[cause] * givenCause) / assumed,
          odds: { cause, givenCause, likelihoods },
        };
      })
      .sort((a, b) => b.confidence - a.confidence);
  return {
    novelty,
    parents: weighed(answers.filter(isNew), novelty),
    synonyms: weighed(
      answers.filter((answer) => !isNew(answer)),
      1,
    ),
    dismissal: { confidence: posterior.foreign, odds: { cause: "foreign", givenCause: 1, likelihoods } },
  };
}

function weighedAnswers(match: Match, shares: ByCause<Cause>): (Chosen & { confidence: number })[] {
  const { novelty, parents, synonyms, dismissal } = verdictOn(match, shares);
  return [
    ...parents.map((parent) => ({ ...parent, confidence: novelty * parent.confidence })),
    ...synonyms,
    { cause: "foreign", confidence: dismissal.confidence },
  ];
}

export function surestAnswer(match: Match, shares: ByCause<Cause>): Chosen & { confidence: number } {
  return weighedAnswers(match, shares).reduce((surest, one) => (one.confidence > surest.confidence ? one : surest));
}

/** An answer that is not among the likeliest counts as impossible. */
export function probabilityOf(match: Match, shares: ByCause<Cause>, chosen: Chosen): number {
  return weighedAnswers(match, shares).find((answer) => isSameAnswer(answer, chosen))?.confidence ?? 0;
}

/** With a second opinion: under these shares, the chosen answer's probability becomes `pooled` with that weight. */
export function withChosen(match: Match, shares: ByCause<Cause>, chosen: Chosen, weight: number): Match {
  if (weight === 0) return match;
  const { likelihoods, answers } = match;
  const listed = answers.find((answer) => isSameAnswer(answer, chosen));
  const { cause, conceptId } = listed ?? chosen;
  const total = sum(CAUSES.map((one) => shares[one] * likelihoods[one]));
  const gain = ((weight / (1 - weight)) * total) / shares[cause];
  const raised = conceptId ? [{ ...listed, cause, conceptId, likelihood: (listed?.likelihood ?? 0) + gain }] : [];
  return {
    likelihoods: { ...likelihoods, [cause]: likelihoods[cause] + gain },
    answers: [...raised, ...answers.filter((answer) => answer !== listed)],
  };
}

/** As if the term could not have those causes. */
export function withoutCauses({ likelihoods, answers }: Match, causes: readonly Cause[]): Match {
  return {
    likelihoods: { ...likelihoods, ...Object.fromEntries(causes.map((cause) => [cause, 0])) },
    answers: answers.filter(({ cause }) => !causes.includes(cause)),
  };
}

/** Siblings tend to arrive together. So a parent that draws more of a list than its size explains is likelier for each term. */
export function amongOthers(list: readonly Match[]): Match[] {
  const shares = sharesOfList(list.map(({ likelihoods }) => likelihoods));
  const newMass = ({ deeper, wider }: ByCause<Cause>): number => shares.deeper * deeper + shares.wider * wider;
  let adjusted = [...list];
  for (let round = 0; round < CROWDING_ROUNDS; round++) {
    const drawn = adjusted.map(({ likelihoods, answers }) => {
      const perMass = posteriorOf(likelihoods, shares).wider / (shares.wider * likelihoods.wider);
      return answers.map((answer) => (isNew(answer) ? perMass * shares[answer.cause] * answer.likelihood : 0));
    });
    const counts = new Map<number, number>();
    list.forEach(({ answers }, term) =>
      answers.forEach(({ conceptId }, place) =>
        counts.set(conceptId, (counts.get(conceptId) ?? 0) + drawn[term][place]),
      ),
    );
    const placed = sum(counts.values());
    adjusted = list.map((match, term) => {
      const likelihoods = { ...match.likelihoods };
      const answers = match.answers.map((answer, place) => {
        if (!isNew(answer)) return answer;
        const others = Math.max(0, (counts.get(answer.conceptId) ?? 0) - drawn[term][place]);
        const expected = (placed - sum(drawn[term])) * (answer.familyShare ?? 0);
        const gain = ((others + CROWDING_SMOOTHING) / (expected + CROWDING_SMOOTHING)) ** CROWDING_POWER;
        likelihoods[answer.cause] += (gain - 1) * answer.likelihood;
        return { ...answer, likelihood: gain * answer.likelihood };
      });
      // It says where a new term goes, and not whether the term is new.
      const scale = newMass(match.likelihoods) / newMass(likelihoods);
      return {
        likelihoods: { ...likelihoods, deeper: scale * likelihoods.deeper, wider: scale * likelihoods.wider },
        answers: answers.map((answer) =>
          isNew(answer) ? { ...answer, likelihood: scale * answer.likelihood } : answer,
        ),
      };
    });
  }
  return adjusted;
}
