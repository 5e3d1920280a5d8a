import { groupBy } from "../common/collections.js";
import { bestText } from "../common/concept-texts.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, cleanDefinition, cleanLabel } from "../common/text.js";
import type { Graph } from "../db/database.js";
import { type Concept, requireConcept } from "../graph/concepts.js";
import { requireGraph } from "../graph/graphs.js";
import { rankerAccess } from "../models/parent-ranker.js";
import { type Model, servingModel } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import {
  identityOf,
  type DismissalProposal,
  type ParentProposal,
  type Suggestion,
  type SynonymProposal,
} from "./proposal.js";
import type { Caller } from "./services.js";

export const MAX_PARENTS = 100;

export type Term = Pick<ParentProposal, "label" | "definition" | "conceptId">;

export interface ParentQuery {
  graph: string;
  label?: string | null;
  definition?: string | null;
  conceptId?: number;
  subtreeId?: number;
  limit: number;
}

export interface ParentRanking {
  model: Model | null;
  suggestions: Suggestion<ParentProposal>[];
  novelty: number;
  synonyms: Suggestion<SynonymProposal>[];
  dismissal: Suggestion<DismissalProposal> | null;
}

export async function suggestParents(caller: Caller, query: ParentQuery): Promise<ParentRanking> {
  const limit = checkedRange(query.limit, "limit", 1, MAX_PARENTS);
  const graph = await requireGraph(caller.db, query.graph);
  if (query.subtreeId) await requireConcept(caller.db, query.subtreeId, ["subtreeId"], graph.id);
  const [ranking] = await rankTerms(caller, graph, [await termOf(caller, graph, query)], limit, query.subtreeId);
  return ranking;
}

/** Ranks the parents of many terms at once, leaving out those that were rejected. */
export async function rankTerms(
  caller: Caller,
  graph: Graph,
  terms: readonly Term[],
  limit: number,
  subtreeId?: number,
): Promise<ParentRanking[]> {
  const { db, models, signal } = caller;
  const model = await servingModel({ db, models }, graph.id, "PARENT_RANKER");
  // A stored concept's definition is not part of the proposal: approving does not write it.
  const proposalOf = (term: Term, parentId: number): ParentProposal => ({
    kind: "PARENT",
    parentId,
    ...(term.conceptId ? { label: term.label, conceptId: term.conceptId } : term),
  });
  const subjects = terms.map((term) => proposalOf(term, 0));
  const rejected = groupBy(await rejectedAbout(db, graph.id, subjects), ({ subject }) => subject);

  const { request, calls } = rankerAccess(caller, graph, model);
  const rejectedIds = (index: number): number[] =>
    (rejected.get(identityOf(subjects[index]).subject) ?? []).map(
      ({ proposal }) => (proposal as ParentProposal).parentId,
    );
  const queries = terms.map((term, index) => ({ ...term, rejectedIds: rejectedIds(index) }));
  const rankings = await models
    .serving("PARENT_RANKER")
    .run("rankParents", { ...request, terms: queries, limit, subtreeId }, calls, signal);
  return rankings.map((ranked, index) => ({
    model,
    novelty: 1,
    synonyms: [],
    dismissal: null,
    suggestions: ranked.map(({ parentId, confidence }) => ({
      graphId: graph.id,
      modelId: model?.id ?? null,
      proposal: proposalOf(terms[index], parentId),
      confidence,
    })),
  }));
}

/** For each term, the concepts that the model takes it to name. */
export function likelyNamedConcepts(_caller: Caller, _graph: Graph, terms: readonly Term[]): Promise<number[][]> {
  return Promise.resolve(terms.map(() => []));
}

async function termOf({ db }: Caller, graph: Graph, { label, definition, conceptId }: ParentQuery): Promise<Term> {
  if (label != null && conceptId === undefined)
    return { label: cleanLabel(label), definition: cleanDefinition(definition) };
  if (label != null || conceptId === undefined) {
    throw new Refusal("INVALID", "Give either a label, for a new concept, or the conceptId of an existing one.", [
      "label",
    ]);
  }
  const term = termOfConcept(await requireConcept(db, conceptId, ["conceptId"], graph.id), graph);
  return { ...term, definition: cleanDefinition(definition) ?? term.definition };
}

export function termOfConcept({ id, label, texts }: Concept, { language }: Graph): Term {
  return { conceptId: id, label, definition: bestText(texts, "DEFINITION", [language])?.value };
}
