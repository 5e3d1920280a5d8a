// Asking the ranker about terms, and turning what it finds into suggestions.
import { groupBy } from "../common/collections.js";
import { bestText } from "../common/concept-texts.js";
import type { Graph } from "../db/database.js";
import type { Concept } from "../graph/concepts.js";
import {
  type Chosen,
  isSameAnswer,
  type Match,
  type Verdict,
  verdictOn,
  type Weighed,
  withoutCauses,
} from "../ml/parents/matcher/answers.js";
import { USUAL_SHARES } from "../ml/parents/matcher/causes.js";
import type { TermToMatch } from "../ml/parents/serving/parent-ranker.js";
import { servingRanker } from "../models/parent-ranker.js";
import type { Model } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import { findNamesakes } from "./kinds/namesakes.js";
import {
  type DismissalProposal,
  identityOf,
  type Opinion,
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

export type Term = Pick<ParentProposal, "label" | "definition" | "conceptId" | "spellings" | "synonymOfIds">;
/** Its own path helps to match it, and is no part of what is proposed. */
export type TermWithPath = Term & { path?: string };

/** What the ranker found about a term, without the answers that people have rejected. */
export interface Findings {
  term: Term;
  /** What the ranker was asked. */
  query: TermToMatch & Required<Pick<TermToMatch, "rejected">>;
  model: Model | null;
  calibrated: boolean;
  match: Match;
  rejectedParents: ParentProposal[];
  /** The language model's answer, which `match` has taken in. */
  judged?: { chosen: Chosen; opinion: Opinion };
}

export type Judged = Findings & { verdict: Verdict };

export interface ParentRanking {
  model: Model | null;
  /** Their confidences assume that the term is new and belongs in the graph. */
  suggestions: Suggestion<ParentProposal>[];
  novelty: number;
  synonyms: Suggestion<SynonymProposal>[];
  dismissal: Suggestion<DismissalProposal> | null;
  warnings: string[];
}

export function termOfConcept({ id, label, texts }: Concept, { language }: Graph): Term {
  return { conceptId: id, label, definition: bestText(texts, "DEFINITION", [language])?.value };
}

export async function examineTerms(
  caller: Caller,
  graph: Graph,
  given: readonly TermWithPath[],
  options: { limit: number; subtreeId?: number },
): Promise<Findings[]> {
  const namesakesOf = await findNamesakes(
    caller.db,
    graph,
    given.map(({ label }) => label),
  );
  const terms = given.map(({ path: _, ...term }): Term => {
    const synonymOfIds = namesakesOf(term.label).flatMap(({ concept, isSynonym }) => (isSynonym ? concept.id : []));
    return synonymOfIds.length > 0 ? { ...term, synonymOfIds } : term;
  });
  const anyProposals = terms.map((term) => parentProposal(term, ANY_PARENT));
  const bySubject = groupBy(await rejectedAbout(caller.db, graph.id, anyProposals), ({ subject }) => subject);
  const rejections = anyProposals.map((proposal) =>
    (bySubject.get(identityOf(proposal).subject) ?? []).map((row) => row.proposal),
  );
  const rejectedParents = rejections.map((proposals) => proposals.filter((proposal) => proposal.kind === "PARENT"));
  const queries = given.map((term, index) => ({
    ...term,
    rejected: {
      parentIds: rejectedParents[index].flatMap(({ parentId, above }) => (parentId && !above ? parentId : [])),
      sameIds: rejections[index].flatMap((proposal) => (proposal.kind === "SYNONYM" ? proposal.conceptId : [])),
      dismissal: rejections[index].some(({ kind }) => kind === "DISMISSAL"),
    },
  }));

  const { model, calibrated, ask } = await servingRanker(caller, graph);
  const matches = await ask("matchTerms", { terms: queries, ...options });
  return terms.map((term, index) => ({
    term,
    query: queries[index],
    model,
    calibrated,
    // A concept of the graph is only to be placed.
    match: term.conceptId ? withoutCauses(matches[index], ["respelt", "renamed", "foreign"]) : matches[index],
    rejectedParents: rejectedParents[index],
  }));
}

export function judgedAlone(findings: Findings): Judged {
  return { ...findings, verdict: verdictOn(findings.match, USUAL_SHARES) };
}

export function rankingOf(graph: Graph, findings: Judged, limit: number): ParentRanking {
  const { term, model, calibrated, verdict, judged } = findings;
  const suggest = <P extends Proposal>(
    proposal: P,
    { confidence, odds, conceptId }: Weighed<{ conceptId?: number }>,
  ): Suggestion<P> => ({
    graphId: graph.id,
    modelId: model?.id ?? null,
    proposal,
    confidence,
    calibrated,
    odds: term.conceptId ? undefined : odds,
    opinion: judged && isSameAnswer(judged.chosen, { cause: odds.cause, conceptId }) ? judged.opinion : undefined,
  });
  const { novelty, parents, synonyms, dismissal } = verdict;
  return {
    model,
    suggestions: parents
      .slice(0, limit)
      .map((parent) => suggest({ ...parentProposal(term, parent.conceptId), adoptIds: parent.adoptIds }, parent)),
    novelty,
    synonyms: synonyms
      .filter(({ confidence }) => confidence >= LEAST_CONFIDENCE)
      .slice(0, MAX_SYNONYMS)
      .map((synonym) => suggest({ ...term, kind: "SYNONYM", conceptId: synonym.conceptId }, synonym)),
    dismissal: dismissal.confidence > 0 ? suggest({ ...term, kind: "DISMISSAL" }, dismissal) : null,
    warnings: [],
  };
}

/** A stored concept's definition is not part of the proposal: approving does not write it. */
function parentProposal(term: Term, parentId: number): ParentProposal {
  return { kind: "PARENT", parentId, ...(term.conceptId ? { label: term.label, conceptId: term.conceptId } : term) };
}
