// The job that answers each term of a list: new, already there, or not ours.
import { chunks, groupBy, unique } from "../common/collections.js";
import type { Graph } from "../db/database.js";
import { conceptsById } from "../graph/concepts.js";
import { sharesOfList, type Verdict, verdictOn } from "../ml/parents/intake/verdicts.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";
import {
  examineTerms,
  type Findings,
  LEAST_CONFIDENCE,
  type ParentRanking,
  rankingOf,
  termOfConcept,
} from "./term-answers.js";

/** A spelling that looks this many times stranger than another is taken for the mistyped one. */
const MISTYPED = 3;

type Judged = Findings & { verdict: Verdict };

export async function placementPlan(
  caller: Caller,
  graph: Graph,
  input: BulkInput & { method: "PLACE" },
): Promise<BulkPlan<Findings>> {
  const concepts = [...(await conceptsById(caller.db, input.conceptIds)).values()];
  const terms = [...input.terms, ...concepts.map((concept) => termOfConcept(concept, graph))];
  const labels = input.terms.map(({ label }) => label);
  const groups = await caller.models
    .serving("PARENT_RANKER", graph.id)
    .run("groupSpellings", labels, {}, caller.signal);
  const groupOfLabel = new Map(groups.flatMap((places) => places.map((place) => [labels[place], places])));
  return {
    steps: [...chunks(terms, TERMS_PER_STEP)].map(
      (step) => () => examineTerms(caller, graph, step, { limit: input.alternatives }),
    ),
    conclude(found) {
      const shares = sharesOfList(found.filter(({ term }) => !term.conceptId).map(({ evidence }) => evidence));
      const judged = found.map((findings) => ({ ...findings, verdict: verdictOn(findings.evidence, shares) }));
      const spellings = groupBy(judged, (one) => (mightBeNew(one) ? groupOfLabel.get(one.term.label) : one));
      return [...spellings.values()].flatMap(asOneTerm).flatMap((one) => answersOf(rankingOf(graph, one, one.verdict)));
    },
  };
}

function mightBeNew({ term, verdict }: Judged): boolean {
  return !term.conceptId && verdict.novelty + verdict.dismissal > 0.5;
}

/** One spelling stands for the others. Two that have different definitions are different terms. */
function asOneTerm(spellings: readonly Judged[]): Judged[] {
  const definitions = unique(spellings.flatMap(({ term }) => term.definition ?? []));
  if (definitions.length > 1) return [...groupBy(spellings, ({ term }) => term.definition).values()].flatMap(asOneTerm);
  const defined = spellings.filter(({ term }) => term.definition === definitions.at(0));
  const leastStrange = defined.reduce((least, { evidence }) => Math.min(least, evidence.foreign), Infinity);
  const chosen = defined.find(({ evidence }) => evidence.foreign <= MISTYPED * leastStrange) as Judged;
  const others = unique(spellings.map(({ term }) => term.label)).filter((label) => label !== chosen.term.label);
  return [others.length > 0 ? { ...chosen, term: { ...chosen.term, spellings: others } } : chosen];
}

/** In the queue a term's answers compete, so a parent is only as sure as the term is new. */
function answersOf({ suggestions, novelty, synonyms, dismissal }: ParentRanking): Suggestion[] {
  const answers = [
    ...suggestions.map((parent) => ({ ...parent, confidence: novelty * parent.confidence })),
    ...synonyms,
    ...(dismissal && dismissal.confidence >= LEAST_CONFIDENCE ? [dismissal] : []),
  ];
  return answers.map((answer) => ({ ...answer, calibrated: true })).sort((a, b) => b.confidence - a.confidence);
}
