// The graph at the other end of a mapping, as suggestions and jobs name it.
import { type Queryable, queryRows, type Release } from "../../db/database.js";
import { findGraph } from "../../graph/graphs.js";
import { type GraphState, stateOf } from "../../graph/reading/graph-state.js";
import { releaseNamed } from "../../publishing/releases.js";

/** Its draft, or the named release. Undefined if there is no such graph or release. */
export async function findTarget(db: Queryable, key: string, releaseName?: string): Promise<GraphState | undefined> {
  const draft = await findGraph(db, key);
  if (!draft || releaseName === undefined) return draft ?? undefined;
  const release = (await queryRows<Release>(db, releaseNamed(draft.id, releaseName))).at(0);
  return release && stateOf(draft, release);
}
