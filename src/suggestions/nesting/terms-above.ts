// A nested term goes under other terms of its list, which may be approved before it, after it, or never.
import { unique } from "../../common/collections.js";
import { type Queryable, queryRows, sql } from "../../db/database.js";
import type { StoredSuggestion } from "../decisions.js";
import type { ParentProposal } from "../kinds/parent.js";

/** A term of the same list, by the subject that all of its answers share. */
export type TermAbove = { subject: string; label: string };

/** By subject: the concept that an approval made of the term, or found it to name. */
export type TermConcepts = Map<string, number>;

export type NestedRow = StoredSuggestion & { proposal: ParentProposal & { above: TermAbove[] } };

export function subjectsAbove(proposals: readonly ParentProposal[]): string[] {
  return unique(proposals.flatMap(({ above = [] }) => above.map(({ subject }) => subject)));
}

/** A term whose concept has since been merged into another goes by that one. */
export async function conceptsOfTerms(
  db: Queryable,
  graphId: number,
  subjects: readonly string[],
): Promise<TermConcepts> {
  if (subjects.length === 0) return new Map();
  const rows = await queryRows<{ subject: string; id: number }>(
    db,
    sql`
      SELECT subject, current.id FROM suggestions
      JOIN concepts AS made ON made.id = (outcome ->> 'conceptId')::int
      JOIN concepts AS current ON current.id = coalesce(made.replaced_by_id, made.id) AND NOT current.deprecated
      WHERE suggestions.graph_id = ${graphId} AND subject = ANY(${subjects}::text[]) AND status = 'APPROVED'`,
  );
  return new Map(rows.map(({ subject, id }) => [subject, id]));
}

/** The concepts that a term could go under now, nearest first. The last is the one that its whole branch hangs from. */
export function homesOf({ above = [], parentId }: ParentProposal, concepts: TermConcepts): number[] {
  return [...above.flatMap(({ subject }) => concepts.get(subject) ?? []), ...(parentId ? [parentId] : [])];
}

/** The terms between a term and its nearest home, which are not concepts yet. Nearest first. */
export function awaitedTerms({ above = [] }: ParentProposal, concepts: TermConcepts): TermAbove[] {
  const nearest = above.findIndex(({ subject }) => concepts.has(subject));
  return nearest < 0 ? above : above.slice(0, nearest);
}

/** The pending and approved suggestions that have one of these terms above them. */
export function suggestionsBelow(db: Queryable, graphId: number, subjects: readonly string[]): Promise<NestedRow[]> {
  return queryRows(
    db,
    sql`
      SELECT * FROM suggestions
      WHERE graph_id = ${graphId} AND status IN ('PENDING', 'APPROVED') AND proposal ? 'above' AND EXISTS (
        SELECT FROM jsonb_array_elements(proposal -> 'above') AS term WHERE term ->> 'subject' = ANY(${subjects}::text[])
      )
      ORDER BY id`,
  );
}
