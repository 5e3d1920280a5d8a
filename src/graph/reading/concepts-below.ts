import pLimit from "p-limit";
import { reachable } from "../../common/collections.js";
import { type PagedList, unsortedList } from "../../common/paging.js";
import { giveWay } from "../../processes/turns.js";
import type { Concept } from "../concepts.js";
import type { ListOptions } from "./concept-lists.js";
import { labelOrdering } from "./ordering.js";
import type { Snapshot } from "./snapshot.js";

/** A query can hold many such lists. They take turns, so that other requests get theirs. */
const inTurn = pLimit(1);

/** By label, from memory: a concept's descendants, or with `TOP` all concepts. */
export function conceptsBelow(snapshot: Snapshot, topId: number, options: ListOptions): PagedList<Concept> {
  const read = <Result>(use: (concepts: Concept[]) => Result): Promise<Awaited<Result>> =>
    inTurn(async () => {
      await giveWay();
      const ids = reachable(snapshot.childIdsOf(topId), (id) => snapshot.childIdsOf(id));
      const concepts = Array.from(ids, (id) => snapshot.concept(id) as Concept);
      return await use(options.includeDeprecated ? concepts : concepts.filter(({ deprecated }) => !deprecated));
    });
  return {
    page: (request) => read((concepts) => unsortedList(concepts, labelOrdering(snapshot.language)).page(request)),
    count: () => read(({ length }) => length),
  };
}
