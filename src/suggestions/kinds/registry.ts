import { join, raw, type Sql, sql } from "../../db/database.js";
import { type ConceptProposal, conceptHandler } from "./concept.js";
import { type DismissalProposal, dismissalHandler } from "./dismissal.js";
import { type EntityProposal, entityHandler } from "./entity.js";
import { type FilingProposal, filingHandler } from "./filing.js";
import type { KindHandler } from "./handler.js";
import { type MappingProposal, mappingHandler } from "./mapping.js";
import { type MemberProposal, memberHandler } from "./member.js";
import { type ParentProposal, parentHandler } from "./parent.js";
import { type RelationProposal, relationHandler } from "./relation.js";
import { type SynonymProposal, synonymHandler } from "./synonym.js";
import { tagHandler, type TagProposal } from "./tag.js";
import { type TextProposal, textHandler } from "./text.js";

export type Proposal =
  | ParentProposal
  | SynonymProposal
  | DismissalProposal
  | ConceptProposal
  | MemberProposal
  | EntityProposal
  | FilingProposal
  | TagProposal
  | TextProposal
  | RelationProposal
  | MappingProposal;
export type Kind = Proposal["kind"];

/** In the order in which one approval commits them. */
const HANDLERS: { [K in Kind]: KindHandler<Extract<Proposal, { kind: K }>> } = {
  // A new concept takes only those of its items that no other approval has filed.
  FILING: filingHandler,
  PARENT: parentHandler,
  SYNONYM: synonymHandler,
  DISMISSAL: dismissalHandler,
  CONCEPT: conceptHandler,
  ENTITY: entityHandler,
  MEMBER: memberHandler,
  TAG: tagHandler,
  TEXT: textHandler,
  RELATION: relationHandler,
  MAPPING: mappingHandler,
};

export const KINDS = Object.keys(HANDLERS) as Kind[];

/** Its type takes any proposal, but the handler must be given only those of that kind. */
export function handlerOf({ kind }: { kind: Kind }): KindHandler<Proposal> {
  return HANDLERS[kind];
}

/** SQL that takes, for the row `item`, the expression of its own kind. */
export function byKind(expressionOf: (handler: KindHandler<Proposal>) => Sql): Sql {
  const cases = KINDS.map((kind) => sql`WHEN ${raw(`'${kind}'`)} THEN (${expressionOf(handlerOf({ kind }))})`);
  return sql`CASE item.kind ${join(cases, " ")} END`;
}

/** Hands each kind's share of the items to its handler, one kind after another, and joins the results. */
export async function throughHandlers<Given extends { proposal: Proposal }, Result>(
  items: readonly Given[],
  work: (handler: KindHandler<Proposal>, itemsOfKind: Given[], kind: Kind) => Promise<Result[]> | undefined,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (const kind of KINDS) {
    const itemsOfKind = items.filter(({ proposal }) => proposal.kind === kind);
    if (itemsOfKind.length > 0) results.push((await work(handlerOf({ kind }), itemsOfKind, kind)) ?? []);
  }
  return results.flat();
}
