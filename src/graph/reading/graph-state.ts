import type { Graph, Release } from "../../db/database.js";

/** Marks a row that was read from a release, so that whatever is read from it stays in that release. */
export interface InRelease {
  release?: Release;
}

/** The draft of a graph, which is its present, or one of its releases. */
export type GraphState = Graph & InRelease;

export function stateOf(graph: Graph, release: Release): GraphState {
  const { revision, language, conceptCount, edgeCount } = release;
  return { ...graph, revision, language, conceptCount, edgeCount, release };
}
