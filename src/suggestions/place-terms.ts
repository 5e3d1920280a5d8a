// The job that answers each term of a list: new, already in the graph, or foreign to it.
import { chunks, groupBy, unique } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import type { Graph } from "../db/database.js";
import { conceptsById } from "../graph/concepts.js";
import { amongOthers, verdictOn, withoutCauses } from "../ml/parents/matcher/answers.js";
import { type Cause, sharesOfList } from "../ml/parents/matcher/causes.js";
import type { ByCause } from "../ml/probability/shares.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import { withJudge } from "./judging/judged-terms.js";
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
  const warnings: string[] = [];
  const answering = async (): Promise<Suggestion[]> => {
    const tiny = nest ? await tinyTaxonomy(caller, graph) : undefined;
    // A tiny graph says nothing yet of what is foreign to it, or of how its names are reworded.
    const spellingOnly = (one: Findings): Findings => ({
      ...one,
      match: withoutCauses(one.match, ["renamed", "foreign"]),
    });
    const local = asOneList(tiny ? found.map(spellingOnly) : found);
    const { llm } = caller;
    const asked = llm && !tiny ? await withJudge({ ...caller, llm }, graph, local, { sharesOf }) : undefined;
    warnings.push(...(asked?.warnings ?? []));
    const judged = await verdictsOn(caller, graph, asked?.found ?? local);
    if (nest) return nestedAnswers(caller, graph, judged, { tiny, alternatives, warnings });
    return judged.flatMap((one) => answersOf(rankingOf(graph, one, alternatives)));
  };
  const plan = { steps: [...examining, answering], warnings, conclude: (suggestions: Suggestion[]) => suggestions };
  return mindingLanguage(caller, graph, input.terms, plan);
}

/** A concept of the graph is placed by itself, and is no part of the list. */
const isListed = ({ term }: Findings): boolean => !term.conceptId;

function asOneList(found: readonly Findings[]): Findings[] {
  const listed = found.filter(isListed);
  const matches = amongOthers(listed.map(({ match }) => match));
  return [...listed.map((one, place) => ({ ...one, match: matches[place] })), ...found.filter((one) => !isListed(one))];
}

function sharesOf(found: readonly Findings[]): ByCause<Cause> {
  return sharesOfList(found.filter(isListed).map(({ match }) => match.likelihoods));
}

/** Joins the terms that are spellings of one name. */
async function verdictsOn(caller: Caller, graph: Graph, found: readonly Findings[]): Promise<Judged[]> {
  const listed = found.filter(isListed);
  const labels = listed.map(({ term }) => term.label);
  const groups = await caller.models
    .serving("PARENT_RANKER", graph.id)
    .run("groupSpellings", labels, {}, caller.signal);
  const groupOfLabel = new Map(groups.flatMap((places) => places.map((place) => [labels[place], places])));
  const shares = sharesOf(found);
  const judged = listed.map((findings) => ({ ...findings, verdict: verdictOn(findings.match, shares) }));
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
  judged: readonly Judged[],
  options: Parameters<typeof nestBatch>[3],
): Promise<Suggestion[]> {
  const batch = judged.filter(mightBeNew);
  const nested = await nestBatch(caller, graph, batch, options);
  const parentsOf = new Map(batch.map((one, index) => [one, nested[index]]));
  return judged.flatMap((one) => {
    const ranking = rankingOf(graph, one, options.alternatives);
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
