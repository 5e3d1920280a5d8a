import { Refusal } from "../common/refusal.js";
import { checkedRange, cleanDefinition, cleanLabel, cleanPath } from "../common/text.js";
import type { Graph } from "../db/database.js";
import { requireConcept } from "../graph/concepts.js";
import { requireGraph } from "../graph/graphs.js";
import { Consultation } from "../llm/consultation.js";
import { verdictOn } from "../ml/parents/matcher/answers.js";
import { USUAL_SHARES } from "../ml/parents/matcher/causes.js";
import { servingRanker } from "../models/parent-ranker.js";
import { withJudge } from "./judging/judged-terms.js";
import type { Caller } from "./services.js";
import {
  examineTerms,
  judgedAlone,
  type ParentRanking,
  rankingOf,
  type Term,
  termOfConcept,
  type TermWithPath,
} from "./term-answers.js";

export const MAX_PARENTS = 100;
/** The least confidence at which a term is taken to name a concept. */
const LIKELY_DUPLICATE = 0.2;

export interface ParentQuery {
  graph: string;
  label?: string | null;
  definition?: string | null;
  path?: string | null;
  conceptId?: number;
  subtreeId?: number;
  limit: number;
  /** Whether to ask the language model, if the answer is doubtful. */
  judge?: boolean;
}

export async function suggestParents(caller: Caller, query: ParentQuery): Promise<ParentRanking> {
  const limit = checkedRange(query.limit, "limit", 1, MAX_PARENTS);
  const graph = await requireGraph(caller.db, query.graph);
  const { subtreeId } = query;
  if (subtreeId) await requireConcept(caller.db, subtreeId, ["subtreeId"], graph.id);
  const terms = [{ ...(await termOf(caller, graph, query)), path: cleanPath(query.path) }];
  if (!query.judge) return (await rankTerms(caller, graph, terms, limit, subtreeId))[0];

  const llm = await Consultation.open(caller, graph, { signal: caller.signal });
  const local = await examineTerms(caller, graph, terms, { limit, subtreeId });
  const options = { sharesOf: () => USUAL_SHARES, subtreeId };
  const { found, warnings } = await withJudge({ ...caller, llm }, graph, local, options);
  return { ...rankingOf(graph, judgedAlone(found[0]), limit), warnings: [...warnings, ...llm.warnings] };
}

/** Answers each term as if it came alone. */
export async function rankTerms(
  caller: Caller,
  graph: Graph,
  terms: readonly TermWithPath[],
  limit: number,
  subtreeId?: number,
): Promise<ParentRanking[]> {
  const found = await examineTerms(caller, graph, terms, { limit, subtreeId });
  return found.map((findings) => rankingOf(graph, judgedAlone(findings), limit));
}

/** For each term, the concepts that the model takes it to name. */
export async function likelyNamedConcepts(caller: Caller, graph: Graph, terms: readonly Term[]): Promise<number[][]> {
  const { ask } = await servingRanker(caller, graph);
  return (await ask("matchTerms", { terms, limit: 0 })).map((match) =>
    verdictOn(match, USUAL_SHARES)
      .synonyms.filter(({ confidence }) => confidence >= LIKELY_DUPLICATE)
      .map(({ conceptId }) => conceptId),
  );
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
