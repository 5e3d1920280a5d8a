// Asking the judge for the parents of nested terms, among the other terms of their list and the graph's concepts.
import type { Graph } from "../../db/database.js";
import type { NestedParent } from "../../ml/parents/nesting/nest-terms.js";
import type { Listed } from "../../ml/parents/nesting/term-list.js";
import { nestingModelsFor } from "../../models/pretrained.js";
import type { Opinion } from "../proposal.js";
import { type Case, judge } from "./judge.js";
import { knownAnswer, poolingFor, type Ranked, withoutNone } from "./judged-rankings.js";
import { TRIAL_TAXONOMY } from "./trial-taxonomy.js";
import type { Consulting, TrialCase } from "./trust.js";

const MAX_OPTIONS = 25;
/** The nester's confidences end at .83, so this stands for `DOUBTFUL`. */
const DOUBTFUL_PARENT = 0.75;
/** Everyday words are easier to nest than a field's own. */
const CREDIT_FOR_EVERYDAY_TERM = 0.8;

export type JudgedParent = NestedParent & { opinion?: Opinion };
/** A concept of the graph has an id. */
type Entry = Listed & { id?: number };

/** Each term's possible parents, likeliest first, with the judge's word in those that were doubtful. */
export async function judgedParents(
  caller: Consulting,
  graph: Graph,
  { listed, parentsByTerm }: { listed: readonly Entry[]; parentsByTerm: NestedParent[][] },
  warnings: string[],
): Promise<JudgedParent[][]> {
  const rankings = parentsByTerm.map((parents) => rankingOf(listed, parents));
  const doubtful = [...rankings.keys()].filter((term) => isDoubtful(rankings[term]));
  const withChoice = await poolingFor(caller, graph, "NEST", {
    questions: doubtful.length,
    trial: () => nestingTrial(caller, graph),
    warnings,
  });
  if (!withChoice) return parentsByTerm;

  const cases = doubtful.map((term) => caseOf(listed, term, rankings[term]));
  const choiceFor = new Map((await judge(caller, graph, "NEST", cases)).map((one, index) => [doubtful[index], one]));
  const placeOf = new Map<number | null, number>(listed.map((_, place) => [idAt(listed, place), place]));
  return rankings.map((ranking, term) => {
    const choice = choiceFor.get(term);
    // The judge can always say "none", but the top may be closed to the term.
    const isOpen = ranking.some(({ conceptId }) => conceptId === choice?.conceptId);
    return withChoice(ranking, isOpen ? choice : undefined).map(({ conceptId, ...rest }) => ({
      place: placeOf.get(conceptId) ?? null,
      ...rest,
    }));
  });
}

/** The nester leaves at the top what it does not know, so the top is always in doubt. */
function isDoubtful(ranking: readonly Ranked[]): boolean {
  return ranking.length > 1 && (ranking[0].conceptId === null || ranking[0].confidence < DOUBTFUL_PARENT);
}

/** A term goes by a negative number, which no concept has. */
function idAt(listed: readonly Entry[], place: number): number {
  return listed[place].id ?? -1 - place;
}

function rankingOf(listed: readonly Entry[], parents: readonly NestedParent[]): Ranked[] {
  return parents.map(({ place, confidence }) => ({
    conceptId: place === null ? null : idAt(listed, place),
    confidence,
  }));
}

/** Nobody has approved a listed term. So that it cannot instruct the judge about others, only a short, plain name is offered. */
const PLAIN_NAME = /^(?=.{1,40}$)[\p{L}\p{M}\p{N}&,'’-]+( [\p{L}\p{M}\p{N}&,'’-]+){0,3}$/u;

function caseOf(listed: readonly Entry[], term: number, ranking: readonly Ranked[]): Case {
  const ids = withoutNone(ranking.slice(0, MAX_OPTIONS)).map(({ conceptId }) => conceptId);
  return {
    subject: listed[term].label,
    description: listed[term].definition,
    conceptIds: ids.filter((id) => id > 0),
    terms: ids
      .filter((id) => id < 0)
      .map((id) => ({ id, label: listed[-1 - id].label }))
      .filter(({ label }) => PLAIN_NAME.test(label)),
  };
}

/** A list that is to be nested has no known answers, and its graph may be empty. So the trial nests a list of ours. */
export async function nestingTrial({ models, signal }: Consulting, graph: Graph): Promise<TrialCase[]> {
  const listed = TRIAL_TAXONOMY.map(({ label }): Entry => ({ label, role: "term" }));
  const request = { listed, allowsTop: true, models: nestingModelsFor(graph.language, models.pretrained) };
  const parentsByTerm = await models.inBackground(signal, (host) => host.run("possibleParents", request, {}));
  return TRIAL_TAXONOMY.map(({ parent }, term) => {
    const ranking = rankingOf(listed, parentsByTerm[term]);
    const place = listed.findIndex(({ label }) => label === parent);
    return {
      ...caseOf(listed, term, ranking),
      ...knownAnswer(ranking, [parent ? idAt(listed, place) : null]),
      credit: CREDIT_FOR_EVERYDAY_TERM,
    };
  });
}
