// The long lists of a release in memory, by label.
import pLimit from "p-limit";
import { chunks, reachable } from "../../common/collections.js";
import { type Ordering, type PagedList, SortedList, unsortedList } from "../../common/paging.js";
import { giveWay, mapInTurns } from "../../processes/turns.js";
import type { Concept } from "../concepts.js";
import type { ListOptions } from "./concept-lists.js";
import { labelOrdering } from "./ordering.js";
import { type Snapshot, TOP } from "./snapshot.js";

/** A long list is first sorted in runs of this length, each of which takes only a moment. */
const FIRST_RUN_LENGTH = 2000;

/** A query can hold many such lists. They take turns, so that other requests get theirs. */
const inTurn = pLimit(1);
/** By whether they have the deprecated concepts. A release never changes, so it is sorted once. */
const wholeLists = new WeakMap<Snapshot, Map<boolean, Promise<SortedList<Concept>>>>();

export function descendantsInRelease(snapshot: Snapshot, id: number, options: ListOptions): PagedList<Concept> {
  const ordering = labelOrdering(snapshot.language);
  const list = async (): Promise<PagedList<Concept>> => {
    await giveWay();
    return unsortedList(conceptsBelow(snapshot, id, options), ordering);
  };
  return {
    page: (request) => inTurn(async () => (await list()).page(request)),
    count: () => inTurn(async () => (await list()).count()),
  };
}

export function allInRelease(snapshot: Snapshot, { includeDeprecated = false }: ListOptions): PagedList<Concept> {
  const lists = wholeLists.get(snapshot) ?? new Map<boolean, Promise<SortedList<Concept>>>();
  const list =
    lists.get(includeDeprecated) ??
    sortInTurns(conceptsBelow(snapshot, TOP, { includeDeprecated }), labelOrdering(snapshot.language));
  lists.set(includeDeprecated, list);
  wholeLists.set(snapshot, lists);
  return { page: async (request) => (await list).page(request), count: async () => (await list).count() };
}

function conceptsBelow(snapshot: Snapshot, topId: number, { includeDeprecated }: ListOptions): Concept[] {
  const ids = reachable(snapshot.childIdsOf(topId), (id) => snapshot.childIdsOf(id));
  const concepts = Array.from(ids, (id) => snapshot.concept(id) as Concept);
  return includeDeprecated ? concepts : concepts.filter(({ deprecated }) => !deprecated);
}

/** Sorting two sorted runs only merges them, so no step holds the event loop up for long. */
async function sortInTurns(concepts: Concept[], ordering: Ordering<Concept>): Promise<SortedList<Concept>> {
  let rows = concepts;
  for (let length = FIRST_RUN_LENGTH; length < rows.length; length *= 2) {
    const runs = await mapInTurns(chunks(rows, length), (run) => new SortedList(run, ordering).rows);
    rows = runs.flat();
  }
  return new SortedList(rows, ordering);
}
