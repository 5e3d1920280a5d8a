// Shared by the kinds of suggestion whose approval makes an entity an instance of a concept.
import type { Queryable } from "../../db/database.js";
import { findMemberships } from "../../graph/entities/memberships.js";
import type { Approved } from "../decisions.js";

/** The approvals whose entity is still an instance of their concept. */
export async function stillMembers<A extends Approved>(db: Queryable, approvals: readonly A[]): Promise<A[]> {
  const memberships = await findMemberships(
    db,
    approvals.map(({ outcome }) => outcome),
  );
  const linked = new Set(memberships.map(({ entityId, conceptId }) => `${entityId} ${conceptId}`));
  return approvals.filter(({ outcome }) => linked.has(`${outcome.entityId} ${outcome.conceptId}`));
}
