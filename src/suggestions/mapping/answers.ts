// Asking the mapper about some concepts, given all that people have decided, and turning its answers into suggestions.
import { groupBy, unique } from "../../common/collections.js";
import { type Queryable, queryRows, readAll, type Sql, sql } from "../../db/database.js";
import { type ResolvedMapping, resolverOf, type TargetConcept } from "../../graph/mappings/crosswalk.js";
import { inState } from "../../graph/reading/as-of.js";
import type { MappingAnswer } from "../../ml/mappings/answers.js";
import type { Decided } from "../../ml/mappings/crosswalk.js";
import type { Counterpart } from "../../ml/mappings/relations.js";
import { pooled } from "../../ml/probability/pooling.js";
import { askMapper, type Asking, type Pair } from "../../models/mapper.js";
import type { MappingQuestion } from "../kinds/mapping.js";
import type { MappingProposal, Opinion, Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";

const ALTERNATIVES = 3;
/** After a concept's best answer, one that is less likely than this is not worth a reviewer's glance. */
const LEAST_ALTERNATIVE = 0.02;

export type Answer = MappingAnswer & { opinion?: Opinion };

export interface Answered {
  question: MappingQuestion;
  /** Surest first. */
  answers: Answer[];
  rejected: Counterpart[];
}

export type MappingSuggestion = Suggestion<MappingProposal>;

/** SQL for whether the row `item` is about a pair of graphs. */
export function isAbout({ source, target }: Pair): Sql {
  return sql`item.graph_id = ${source.id} AND item.kind = 'MAPPING' AND item.proposal ->> 'targetGraph' = ${target.key}`;
}

/** As the mapper knows it. Undefined if it is broken, or only `RELATED`. */
export function counterpartOf({ relation, target }: ResolvedMapping): Counterpart | undefined {
  if (relation === "NONE") return { relation };
  return target && relation !== "RELATED" ? { relation, targetId: target.id } : undefined;
}

export function isSameAnswer(one: Counterpart, other: Counterpart): boolean {
  return one.relation === other.relation && one.targetId === other.targetId;
}

/** Reads what some proposals name in the target. */
export async function counterpartsOf(
  db: Queryable,
  { target }: Pair,
  proposals: readonly MappingProposal[],
): Promise<(Counterpart | undefined)[]> {
  const mappings = proposals.map(({ relation, targetKey }) => ({ relation, graph: target.key, key: targetKey }));
  const resolve = await resolverOf(db, target, mappings);
  return mappings.map((mapping) => counterpartOf(resolve(mapping) as ResolvedMapping));
}

/** `crosswalk` has the mappings that stand. Those of the concepts in question are not given away. */
export async function answersTo(
  caller: Pick<Caller, "db" | "models" | "signal">,
  pair: Pair,
  questions: readonly MappingQuestion[],
  {
    crosswalk,
    ...asking
  }: Pick<Asking, "jobId" | "limit" | "onProgress"> & { crosswalk: Map<number, ResolvedMapping[]> },
): Promise<Answered[]> {
  if (questions.length === 0) return [];
  const conceptIds = questions.map(({ conceptId }) => conceptId);
  const asked = new Set(conceptIds);
  const approved = [...crosswalk].flatMap(([conceptId, mappings]) =>
    asked.has(conceptId) ? [] : mappings.flatMap((mapping) => decidedAs(conceptId, counterpartOf(mapping))),
  );
  const rejected = await rejectedAnswers(caller.db, pair);
  const rejectedOf = groupBy(rejected, ({ conceptId }) => conceptId);
  const answers = await askMapper(caller, pair, { ...asking, conceptIds, approved, rejected });
  return questions.map((question, place) => ({
    question,
    answers: answers[place],
    rejected: rejectedOf.get(question.conceptId) ?? [],
  }));
}

function decidedAs(conceptId: number, counterpart: Counterpart | undefined): Decided[] {
  return counterpart ? [{ ...counterpart, conceptId }] : [];
}

async function rejectedAnswers(db: Queryable, pair: Pair): Promise<Decided[]> {
  const rows = await queryRows<{ proposal: MappingProposal }>(
    db,
    sql`SELECT proposal FROM suggestions AS item WHERE ${isAbout(pair)} AND status = 'REJECTED'`,
  );
  const proposals = rows.map(({ proposal }) => proposal);
  const counterparts = await counterpartsOf(db, pair, proposals);
  return proposals.flatMap(({ conceptId }, place) => decidedAs(conceptId, counterparts[place]));
}

/** The answers with a language model's choice pooled into them, surest first. One that they lacked is added. */
export function withChoice(
  answers: readonly Answer[],
  chosen: Counterpart,
  weight: number,
  opinionFor: (local: number) => Opinion,
): Answer[] {
  const local = answers.find((answer) => isSameAnswer(answer, chosen))?.confidence ?? 0;
  const others = answers
    .filter((answer) => !isSameAnswer(answer, chosen))
    .map((answer) => ({ ...answer, confidence: (1 - weight) * answer.confidence }));
  return [{ ...chosen, confidence: pooled(local, weight), opinion: opinionFor(local) }, ...others].sort(
    (a, b) => b.confidence - a.confidence,
  );
}

export function isWorthQueueing(
  { confidence, opinion }: Pick<Suggestion, "confidence" | "opinion">,
  rank: number,
): boolean {
  return rank === 0 || Boolean(opinion) || (rank < ALTERNATIVES && confidence >= LEAST_ALTERNATIVE);
}

/** For each concept, surest first. An answer whose target has gone since the mapper read it is left out. */
export async function suggestionsOf(
  tx: Queryable,
  { source, target }: Pair,
  answered: readonly Answered[],
): Promise<MappingSuggestion[][]> {
  const ids = unique(answered.flatMap(({ answers }) => answers.flatMap(({ targetId }) => targetId ?? [])));
  const concepts = await readAll<TargetConcept>(
    tx,
    inState(target, sql`SELECT id, key, label FROM concepts WHERE id = ANY(${ids}::int[]) AND NOT deprecated`),
  );
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  return answered.map(({ question, answers }) =>
    answers.flatMap(({ relation, targetId, confidence, opinion }) => {
      const concept = byId.get(targetId ?? 0);
      if (relation !== "NONE" && !concept) return [];
      const proposal = { ...question, relation, targetKey: concept?.key, targetLabel: concept?.label };
      return { graphId: source.id, modelId: null, proposal, confidence: Math.min(1, confidence), opinion };
    }),
  );
}
