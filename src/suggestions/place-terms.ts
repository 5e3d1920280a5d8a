// The job that answers each term of a list: new, already in the graph, or foreign to it.
import { chunks, groupBy, unique } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import type { Graph } from "../db/database.js";
import { conceptsById } from "../graph/concepts.js";
import { NO_EVIDENCE, sharesOfList, type Verdict, verdictOn } from "../ml/parents/intake/verdicts.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import { mindingLanguage } from "./list-language.js";
import { nestBatch, RANKED_PARENTS, tinyTaxonomy } from "./nesting/nest-batch.js";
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
const MISTYPED_RATIO = 3;

type Judged = Findings & { verdict: Verdict };

type PlacementInput = BulkInput & { method: "PLACE" };

export async function placementPlan(
  caller: Caller,
  graph: Graph,
  input: PlacementInput,
): Promise<BulkPlan<Suggestion>> {
  const { nest, alternatives } = input;
  if (graph.conceptCount === 0 && !nest) {
    const advice = "Import a taxonomy first, or let the terms be nested under each other, to build one from them";
    throw new Refusal("INVALID", `The graph has no concepts to place terms under. ${advice}.`);
  }
  const concepts = [...(await conceptsById(caller.db, input.conceptIds)).values()];
  const terms = [...input.terms, ...concepts.map((concept) => termOfConcept(concept, graph))];
  const limit = nest ? Math.max(alternatives, RANKED_PARENTS) : alternatives;
  const found: Findings[] = [];
  // These steps only gather findings. The last step answers, since it weighs the list as a whole.
  const examining = [...chunks(terms, TERMS_PER_STEP)].map((step) => async () => {
    found.push(...(await examineTerms(caller, graph, step, { limit })));
    return [];
  });
  const answering = async (): Promise<Suggestion[]> => {
    if (nest) return nestedAnswers(caller, graph, found, alternatives);
    return (await judge(caller, graph, found)).flatMap((one) => answersOf(rankingOf(graph, one, one.verdict)));
  };
  const plan = { steps: [...examining, answering], conclude: (suggestions: Suggestion[]) => suggestions };
  return mindingLanguage(caller, graph, input.terms, plan);
}

/** Weighs the terms as one list, and joins those that are spellings of one name. */
async function judge(caller: Caller, graph: Graph, found: readonly Findings[]): Promise<Judged[]> {
  const listed = found.filter(({ term }) => !term.conceptId);
  const labels = listed.map(({ term }) => term.label);
  const groups = await caller.models
    .serving("PARENT_RANKER", graph.id)
    .run("groupSpellings", labels, {}, caller.signal);
  const groupOfLabel = new Map(groups.flatMap((places) => places.map((place) => [labels[place], places])));
  const shares = sharesOfList(listed.map(({ evidence }) => evidence));
  const judged = found.map((findings) => ({ ...findings, verdict: verdictOn(findings.evidence, shares) }));
  // A term that is not new is a group by itself.
  const spellings = groupBy(judged, (one) => (mightBeNew(one) ? groupOfLabel.get(one.term.label) : one));
  return [...spellings.values()].flatMap(asOneTerm);
}

async function nestedAnswers(
  caller: Caller,
  graph: Graph,
  found: Findings[],
  alternatives: number,
): Promise<Suggestion[]> {
  const tiny = await tinyTaxonomy(caller, graph);
  // A tiny graph says nothing yet of what is foreign to it, or of how its names are reworded.
  const spellingOnly = (one: Findings): Findings => {
    const matches = one.evidence.matches.map((match) => ({ ...match, renamed: 0 }));
    return { ...one, evidence: { ...NO_EVIDENCE, matches } };
  };
  const judged = await judge(caller, graph, tiny ? found.map(spellingOnly) : found);
  const batch = judged.filter(mightBeNew);
  const nested = await nestBatch(caller, graph, batch, { tiny, alternatives });
  const parentsOf = new Map(batch.map((one, index) => [one, nested[index]]));
  return judged.flatMap((one) => {
    const ranking = rankingOf(graph, one, one.verdict);
    const answers = answersOf({
      ...ranking,
      suggestions: parentsOf.get(one) ?? ranking.suggestions.slice(0, alternatives),
    });
    // The nester was not calibrated on this graph, so its confidences promise no precision.
    return answers.map((answer) => ({ ...answer, calibrated: !parentsOf.has(one) }));
  });
}

/** Whether it is likelier than not that the graph lacks the term. */
function mightBeNew({ term, verdict }: Judged): boolean {
  return !term.conceptId && verdict.novelty + verdict.dismissal > 0.5;
}

/** One spelling stands for the others. Two that have different definitions are different terms. */
function asOneTerm(spellings: readonly Judged[]): Judged[] {
  const definitions = unique(spellings.flatMap(({ term }) => term.definition ?? []));
  if (definitions.length > 1) return [...groupBy(spellings, ({ term }) => term.definition).values()].flatMap(asOneTerm);
  const defined = spellings.filter(({ term }) => term.definition === definitions.at(0));
  const leastStrange = defined.reduce((least, { evidence }) => Math.min(least, evidence.foreign), Infinity);
  const chosen = defined.find(({ evidence }) => evidence.foreign <= MISTYPED_RATIO * leastStrange) as Judged;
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
