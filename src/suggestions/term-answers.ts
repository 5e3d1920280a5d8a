// Asking the ranker about terms, and turning what it finds into suggestions.
import { groupBy } from "../common/collections.js";
import { bestText } from "../common/concept-texts.js";
import type { Graph } from "../db/database.js";
import type { Concept } from "../graph/concepts.js";
import { type Evidence, NO_EVIDENCE, type Verdict } from "../ml/parents/intake/verdicts.js";
import type { RankedParent } from "../ml/parents/serving/tasks.js";
import { servingRanker } from "../models/parent-ranker.js";
import type { Model } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import {
  type DismissalProposal,
  identityOf,
  type ParentProposal,
  type Proposal,
  type Suggestion,
  type SynonymProposal,
} from "./proposal.js";
import type { Caller } from "./services.js";

/** A synonym or a dismissal that is less likely than this is not worth a reviewer's glance. */
export const LEAST_CONFIDENCE = 0.05;
const MAX_SYNONYMS = 3;
/** For a proposal that is made only to find its subject, which does not depend on the parent. */
const ANY_PARENT = 0;

export type Term = Pick<ParentProposal, "label" | "definition" | "conceptId" | "spellings">;

/** What the ranker found about a term, without the answers that people have rejected. */
export interface Findings {
  term: Term;
  model: Model | null;
  parents: RankedParent[];
  evidence: Evidence;
  rejectedParents: ParentProposal[];
}

export interface ParentRanking {
  model: Model | null;
  /** Their confidences assume that the term is new and belongs in the graph. */
  suggestions: Suggestion<ParentProposal>[];
  novelty: number;
  synonyms: Suggestion<SynonymProposal>[];
  dismissal: Suggestion<DismissalProposal> | null;
}

export function termOfConcept({ id, label, texts }: Concept, { language }: Graph): Term {
  return { conceptId: id, label, definition: bestText(texts, "DEFINITION", [language])?.value };
}

export async function examineTerms(
  caller: Caller,
  graph: Graph,
  terms: readonly Term[],
  options: { limit: number; subtreeId?: number },
): Promise<Findings[]> {
  const anyProposals = terms.map((term) => parentProposal(term, ANY_PARENT));
  const bySubject = groupBy(await rejectedAbout(caller.db, graph.id, anyProposals), ({ subject }) => subject);
  const rejections = anyProposals.map((proposal) =>
    (bySubject.get(identityOf(proposal).subject) ?? []).map((row) => row.proposal),
  );
  const rejectedParents = rejections.map((proposals) => proposals.filter((proposal) => proposal.kind === "PARENT"));
  const queries = terms.map((term, index) => ({
    ...term,
    rejectedIds: rejectedParents[index].flatMap(({ parentId, above }) => (parentId && !above ? parentId : [])),
  }));

  const { model, ask } = await servingRanker(caller, graph);
  const parents = await ask("rankParents", { terms: queries, ...options });
  const newTerms = terms.filter(({ conceptId }) => !conceptId);
  const evidence = newTerms.length > 0 ? await ask("weighTerms", { terms: newTerms }) : [];
  const evidenceOf = new Map(newTerms.map((term, index) => [term, evidence[index]]));
  return terms.map((term, index) => ({
    term,
    model,
    parents: parents[index],
    evidence: withoutRejected(evidenceOf.get(term) ?? NO_EVIDENCE, rejections[index]),
    rejectedParents: rejectedParents[index],
  }));
}

function withoutRejected({ matches, qualified, foreign }: Evidence, rejected: readonly Proposal[]): Evidence {
  const rejectedIds = rejected.flatMap((proposal) => (proposal.kind === "SYNONYM" ? proposal.conceptId : []));
  return {
    matches: matches.filter(({ conceptId }) => !rejectedIds.includes(conceptId)),
    qualified,
    foreign: rejected.some(({ kind }) => kind === "DISMISSAL") ? 0 : foreign,
  };
}

export function rankingOf(graph: Graph, { term, model, parents }: Findings, verdict: Verdict): ParentRanking {
  const suggest = <P extends Proposal>(proposal: P, confidence: number): Suggestion<P> => ({
    graphId: graph.id,
    modelId: model?.id ?? null,
    proposal,
    confidence,
  });
  return {
    model,
    suggestions: parents.map(({ parentId, adoptIds, confidence }) =>
      suggest({ ...parentProposal(term, parentId), adoptIds }, confidence),
    ),
    novelty: verdict.novelty,
    synonyms: verdict.synonyms
      .filter(({ confidence }) => confidence >= LEAST_CONFIDENCE)
      .slice(0, MAX_SYNONYMS)
      .map(({ conceptId, confidence }) => suggest({ ...term, kind: "SYNONYM", conceptId }, confidence)),
    dismissal: verdict.dismissal > 0 ? suggest({ ...term, kind: "DISMISSAL" }, verdict.dismissal) : null,
  };
}

/** A stored concept's definition is not part of the proposal: approving does not write it. */
function parentProposal(term: Term, parentId: number): ParentProposal {
  return { kind: "PARENT", parentId, ...(term.conceptId ? { label: term.label, conceptId: term.conceptId } : term) };
}
