// The job that answers each term of a list: new, already in the graph, or foreign to it.
import { chunks, groupBy, unique } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import type { Graph } from "../db/database.js";
import { conceptsById } from "../graph/concepts.js";
import { amongOthers, verdictOn, withoutCauses } from "../ml/parents/matcher/answers.js";
import { sharesOfList } from "../ml/parents/matcher/causes.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import { mindingLanguage } from "./list-language.js";
import { nestBatch, RANKED_PARENTS, tinyTaxonomy } from "./nesting/nest-batch.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";
import {
  examineTerms,
  type Findings,
  type Judged,
  judgedAlone,
  LEAST_CONFIDENCE,
  type ParentRanking,
  rankingOf,
  termOfConcept,
} from "./term-answers.js";

/** A spelling that looks this many times stranger than another is taken for the mistyped one. */
const MISTYPED_RATIO = 3;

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
    return (await judge(caller, graph, found)).flatMap((one) => answersOf(rankingOf(graph, one, alternatives)));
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
  const matches = amongOthers(listed.map(({ match }) => match));
  const shares = sharesOfList(matches.map(({ likelihoods }) => likelihoods));
  const judged = listed.map((findings, place) => ({ ...findings, verdict: verdictOn(matches[place], shares) }));
  // A term that is not new is a group by itself.
  const spellings = groupBy(judged, (one) => (mightBeNew(one) ? groupOfLabel.get(one.term.label) : one));
  return [
    ...[...spellings.values()].flatMap(asOneTerm),
    ...found.filter(({ term }) => term.conceptId).map(judgedAlone),
  ];
}

async function nestedAnswers(
  caller: Caller,
  graph: Graph,
  found: Findings[],
  alternatives: number,
): Promise<Suggestion[]> {
  const tiny = await tinyTaxonomy(caller, graph);
  // A tiny graph says nothing yet of what is foreign to it, or of how its names are reworded.
  const spellingOnly = (one: Findings): Findings => ({
    ...one,
    match: withoutCauses(one.match, ["renamed", "foreign"]),
  });
  const judged = await judge(caller, graph, tiny ? found.map(spellingOnly) : found);
  const batch = judged.filter(mightBeNew);
  const nested = await nestBatch(caller, graph, batch, { tiny, alternatives });
  const parentsOf = new Map(batch.map((one, index) => [one, nested[index]]));
  return judged.flatMap((one) => {
    const ranking = rankingOf(graph, one, alternatives);
    const nestedParents = parentsOf.get(one);
    if (!nestedParents) return answersOf(ranking);
    // The nester was not calibrated on this graph, so its confidences promise no precision.
    return answersOf({ ...ranking, suggestions: nestedParents }).map((answer) => ({
      ...answer,
      calibrated: false,
      odds: undefined,
    }));
  });
}

/** Whether it is likelier than not that the graph lacks the term. */
function mightBeNew({ term, verdict }: Judged): boolean {
  return !term.conceptId && verdict.novelty + verdict.dismissal.confidence > 0.5;
}

/** One spelling stands for the others. Two that have different definitions are different terms. */
function asOneTerm(spellings: readonly Judged[]): Judged[] {
  const definitions = unique(spellings.flatMap(({ term }) => term.definition ?? []));
  if (definitions.length > 1) return [...groupBy(spellings, ({ term }) => term.definition).values()].flatMap(asOneTerm);
  const defined = spellings.filter(({ term }) => term.definition === definitions.at(0));
  const strangeness = ({ verdict }: Judged): number => verdict.dismissal.confidence / verdict.novelty;
  const leastStrange = defined.reduce((least, one) => Math.min(least, strangeness(one)), Infinity);
  const chosen = defined.find((one) => strangeness(one) <= MISTYPED_RATIO * leastStrange) as Judged;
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
  return answers.sort((a, b) => b.confidence - a.confidence);
}
