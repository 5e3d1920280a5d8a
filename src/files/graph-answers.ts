// Answers what the parser of a catalogue asks while it tries the columns.
import { memoised, unique } from "../common/collections.js";
import type { Database } from "../db/database.js";
import type { GraphQuestions } from "../formats/catalogue/graph-questions.js";
import { Ancestry } from "../graph/edges.js";
import { entitiesByKey } from "../graph/entities/entities.js";
import { identifierFinder } from "../graph/entities/entity-references.js";
import { mapInTurns } from "../processes/turns.js";
import { CategoryTexts } from "./category-texts.js";

/** The entities go into the graph `graphId`, and their categories name the concepts of `namedGraphId`. */
export function graphAnswers(db: Database, graphId: number, namedGraphId = graphId): GraphQuestions {
  return {
    hasConcepts: async () =>
      (await db.concept.findFirst({ where: { graphId: namedGraphId }, select: { id: true } })) !== null,
    async namings(cells) {
      const texts = await db.$transaction((tx) => CategoryTexts.load(tx, namedGraphId, cells.flat()));
      const named = await mapInTurns(cells, (cell) => {
        const known = cell.flatMap(texts.partsOf).filter((part) => texts.isKnown(part));
        return known.length > 0
          ? known.flatMap((part) => texts.soleSuccessor(texts.meaningOf(part).concepts)?.id ?? [])
          : null;
      });
      const ancestry = await Ancestry.above(db, unique(named.flatMap((ids) => ids ?? [])));
      const lineageOf = memoised((id: number) => [...ancestry.selfAndAncestors(id)]);
      return mapInTurns(named, (ids) => {
        const lineages = ids?.map(lineageOf) ?? [];
        return (
          ids && { ids, lineage: unique(lineages.flat()), depth: Math.max(0, ...lineages.map(({ length }) => length)) }
        );
      });
    },
    async nearMiss(given) {
      const texts = await db.$transaction((tx) => CategoryTexts.load(tx, namedGraphId, given));
      return given.map((text) => texts.nearMissOf(text)).find(Boolean) ?? null;
    },
    async entityNames(keys) {
      const stored = await db.$transaction((tx) => entitiesByKey(tx, graphId, keys));
      return keys.map((key) => stored.get(key)?.name ?? null);
    },
    async findsEntity(keys) {
      const tiersOf = await db.$transaction((tx) => identifierFinder(tx, graphId, keys));
      return keys.map((key) => tiersOf(key).some(({ length }) => length > 0));
    },
  };
}
