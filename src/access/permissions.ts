import { quoted, Refusal } from "../common/refusal.js";
import type { ApiKey, Graph, Release, Role } from "../db/database.js";

/** Each may do all that those before it may. */
export const ROLES = ["VIEWER", "READER", "EDITOR", "ADMIN"] as const satisfies Role[];

/** A key, somebody whom the identity provider vouches for, or a caller with no key. */
export type Identity = Pick<ApiKey, "name" | "role" | "graph" | "createdAt">;

/** Who is asking. Null may do anything: it is a command with access to the database, or a caller of an open server. */
export type Principal = Identity | null;

/** A caller with no key, on a server that asks for one. It is a viewer of the public graphs. */
export const ANONYMOUS: Identity = { name: "anonymous", role: "VIEWER", graph: null, createdAt: new Date(0) };

export function needsKey(): Refusal {
  return new Refusal("UNAUTHENTICATED", "This server needs an API key, sent as `Authorization: Bearer KEY`.");
}

export function requireRole(principal: Principal, role: Role, action: string): void {
  if (!principal || ROLES.indexOf(principal.role) >= ROLES.indexOf(role)) return;
  if (principal === ANONYMOUS) throw needsKey();
  const needed = role.toLowerCase();
  const held = principal.role.toLowerCase();
  const message = `${action} needs the role ${needed}, and the key ${quoted(principal.name)} has ${held}.`;
  throw new Refusal("FORBIDDEN", message);
}

/** `graphKey` is null for what concerns the whole server. */
export function requireScope(principal: Principal, graphKey: string | null): void {
  if (principal?.graph == null || principal.graph === graphKey) return;
  const message = `The key ${quoted(principal.name)} is for the graph ${quoted(principal.graph)} only.`;
  throw new Refusal("FORBIDDEN", message);
}

/** Such a caller is told nothing of other graphs. */
export function isForOneGraph(principal: Principal): boolean {
  return principal?.graph != null;
}

/** Without a key, a graph that is not public cannot be told from one that does not exist. */
export function requireGraphAccess(principal: Principal, graphKey: string, graph: Graph | null | undefined): void {
  requireScope(principal, graphKey);
  if (principal === ANONYMOUS && !graph?.isPublic) throw needsKey();
}

/** To a viewer, a release that was never published, or has been withdrawn, does not exist. */
export function readableRelease(principal: Principal, release: Release | null | undefined): Release | undefined {
  return release && (principal?.role !== "VIEWER" || release.publishedIn !== null) ? release : undefined;
}
