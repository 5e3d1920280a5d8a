// What a file writes to mean an entity: its key, an external id, its name or an alias.
import { memoised, unique } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { meantBy } from "../../common/same-name.js";
import type { Entity, Queryable } from "../../db/database.js";
import { aliasesOf } from "./aliases.js";
import { entitiesByExternalId, entitiesByKey, entitiesCalled } from "./entities.js";
import { mergedInto, survivorsOf } from "./merge-entities.js";

/** For a reference: lists of the ids of the entities that it could mean, the likeliest list first. */
type Finder = (reference: string) => number[][];

/** By key, which may be that of a merged entity, and then by external id. */
export async function identifierFinder(tx: Queryable, graphId: number, references: readonly string[]): Promise<Finder> {
  const byKey = await entitiesByKey(tx, graphId, references);
  const survivors = await survivorsOf(tx, graphId);
  const byFormerKey = new Map(
    survivors.flatMap((entity) => mergedInto(entity).map(({ key }) => [key, entity] as const)),
  );
  const byExternalId = await entitiesByExternalId(tx, graphId, references);
  return (reference) => {
    const keyed = byKey.get(reference) ?? byFormerKey.get(reference);
    return [keyed ? [keyed.id] : [], (byExternalId.get(reference) ?? []).map(({ id }) => id)];
  };
}

/** The same, and then by name and by alias. */
export async function referenceFinder(tx: Queryable, graphId: number, references: readonly string[]): Promise<Finder> {
  const identified = await identifierFinder(tx, graphId, references);
  const byName = await entitiesCalled(tx, graphId, references);
  return memoised((reference: string) => {
    const folded = foldName(reference);
    const calledSo = (namesOf: (entity: Entity) => string[]): number[] => {
      const names = (byName.get(folded) ?? []).flatMap((entity) =>
        namesOf(entity).flatMap((name) => (foldName(name) === folded ? { id: entity.id, name } : [])),
      );
      return unique(meantBy(reference, names, ({ name }) => name).map(({ id }) => id));
    };
    return [...identified(reference), calledSo(({ name }) => [name]), calledSo(aliasesOf)];
  });
}
