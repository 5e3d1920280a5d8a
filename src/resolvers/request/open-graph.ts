import { readableRelease, requireGraphAccess, requireScope } from "../../access/permissions.js";
import type { Graph, Release } from "../../db/database.js";
import { type GraphState, stateOf } from "../../graph/reading/graph-state.js";
import { noSuchRelease, PUBLISHED } from "../../publishing/releases.js";
import { type Context, limitCaching } from "./context.js";
import type { InGraph } from "./loaders.js";

/** The state of a graph that a caller names, and may read. With no release it is the draft, or to a viewer the published one. */
export async function openGraph(
  context: Context,
  key: string,
  release?: string | null,
): Promise<GraphState | undefined> {
  const { load, principal } = context;
  requireScope(principal, key);
  const name = release ?? (principal?.role === "VIEWER" ? PUBLISHED : undefined);
  const draft = await load.draftByKey(key);
  requireGraphAccess(principal, key, draft);
  if (draft && name !== undefined) return stateOf(draft, await requireRelease(context, draft, name));
  limitCaching(context, "draft");
  return draft;
}

export async function findRelease(context: Context, draft: Graph, name: string): Promise<Release | undefined> {
  limitCaching(context, name === PUBLISHED ? "publishedRelease" : "namedRelease");
  return readableRelease(context.principal, await context.graphStates.release(draft, name));
}

export async function requireRelease(context: Context, draft: Graph, name: string, field?: string): Promise<Release> {
  const release = await findRelease(context, draft, name);
  if (!release) throw noSuchRelease(draft.key, name, field);
  return release;
}

/** For the loaders, which take what is in a graph. */
export function inGraph({ id, release }: GraphState): InGraph {
  return { graphId: id, release };
}
