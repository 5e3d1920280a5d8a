// Writing mappings in bulk. Whoever calls has checked the right to read the target, and that its concepts exist.
import { chunks, groupBy, unique } from "../../common/collections.js";
import {
  type ConceptMapping,
  isSameTarget,
  type Mapped,
  mappingsOf,
  type MappingTarget,
  withMappings,
} from "../../common/concept-mappings.js";
import { checkedTextCount } from "../../common/concept-texts.js";
import { jsonRows, queryRows, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import { storable } from "../properties/save-properties.js";
import type { Writer } from "../write.js";
import { deletedGraph, type ResolvedMapping, resolverOf } from "./crosswalk.js";

export interface MappingOfConcept<Mapping = ConceptMapping> {
  conceptId: number;
  mapping: Mapping;
}

type MappedConcept = Mapped & Pick<Concept, "id" | "key" | "label">;
/** A mapping as it stands in a graph, or undefined if it does not lead there. */
type Resolve = (graph: string, mapping: ConceptMapping) => ResolvedMapping | undefined;

/**
 * Each takes the place of its concept's mapping to the same target, and of its broken ones to that graph. `NONE` and the
 * other relations replace each other. With `replace`, all the concept's former mappings to that graph go. A mapping that
 * is there already keeps its record. Returns the ids of the concepts that changed.
 */
export function addMappings(
  writer: Writer,
  additions: readonly MappingOfConcept[],
  { replace = false } = {},
): Promise<number[]> {
  const madeBy = writer.actor ?? writer.apiKey ?? undefined;
  return editMappings(writer, additions, (former, given, resolve) =>
    given.reduce((mappings, added) => {
      const isOutdated = (own: ConceptMapping): boolean => {
        if (added.graph === undefined) return isSameTarget(own, added);
        const present = resolve(added.graph, own);
        if (!present) return false;
        if (present.isBroken || (replace && former.includes(own))) return true;
        return own.relation === "NONE" || added.relation === "NONE" || leadsTo(added, own, resolve);
      };
      const same = mappings.find((own) => own.relation === added.relation && isSameTarget(own, added));
      const others = mappings.filter((own) => own === same || !isOutdated(own));
      if (!same) return [...others, { ...added, madeBy: added.madeBy ?? madeBy }];
      // A copy, so that it no longer counts as a former one.
      return others.map((own) => (own === same ? { ...own } : own));
    }, former),
  );
}

/** A `graph` with no `key` stands for all the concept's mappings to that graph. Returns the ids of the concepts that changed. */
export function removeMappings(
  writer: Writer,
  removals: readonly MappingOfConcept<MappingTarget>[],
): Promise<number[]> {
  return editMappings(writer, removals, (former, given, resolve) =>
    former.filter((own) => !given.some((removed) => leadsTo(removed, own, resolve))),
  );
}

/** A target goes by the key that the mapping names, and by that of the concept that has taken its place. */
function leadsTo(wanted: MappingTarget, own: ConceptMapping, resolve: Resolve): boolean {
  if (wanted.graph === undefined) return isSameTarget(own, wanted);
  const present = resolve(wanted.graph, own);
  return present !== undefined && [undefined, present.key, present.target?.key].includes(wanted.key);
}

async function editMappings<Given extends MappingTarget>(
  writer: Writer,
  edits: readonly MappingOfConcept<Given>[],
  edited: (former: ConceptMapping[], given: Given[], resolve: Resolve) => ConceptMapping[],
): Promise<number[]> {
  const { tx, graph } = writer;
  const editsByConcept = groupBy(edits, ({ conceptId }) => conceptId);
  const targetKeys = unique(edits.flatMap(({ mapping }) => mapping.graph ?? []));
  const targets = await tx.graph.findMany({ where: { key: { in: targetKeys } } });
  const savedIds: number[] = [];
  for (const ids of chunks([...editsByConcept.keys()], ROWS_PER_STATEMENT)) {
    const concepts = await queryRows<MappedConcept>(
      tx,
      sql`SELECT id, key, label, texts, mappings FROM concepts WHERE graph_id = ${graph.id} AND id = ANY(${ids}::int[])`,
    );
    const present = concepts.flatMap(mappingsOf);
    const resolvers = new Map<string, Awaited<ReturnType<typeof resolverOf>>>();
    for (const key of targetKeys) {
      const target = targets.find((known) => known.key === key) ?? deletedGraph(key);
      const given = ids.flatMap((id) => editsByConcept.get(id) ?? []).map(({ mapping }) => mapping);
      resolvers.set(key, await resolverOf(tx, target, [...present, ...given]));
    }
    const resolve: Resolve = (key, mapping) => resolvers.get(key)?.(mapping);
    const rows = concepts.map((concept) => {
      const given = (editsByConcept.get(concept.id) ?? []).map(({ mapping }) => mapping);
      const row = withMappings(concept, edited(mappingsOf(concept), given, resolve));
      return { ...row, texts: checkedTextCount(concept, row.texts) };
    });
    savedIds.push(...(await saveMappings(writer, rows)));
  }
  return savedIds;
}

/** Writes those that differ, and returns their ids. Of the texts, only the mappings may differ. */
export async function saveMappings({ tx }: Writer, concepts: readonly MappedConcept[]): Promise<number[]> {
  const rows = concepts.map(({ id, key, texts, mappings }) => ({
    id,
    texts,
    mappings: storable(mappings, key, "mappings"),
  }));
  const saved = await tx.$queryRaw<{ id: number }[]>`
    UPDATE concepts SET (texts, mappings) = (given.texts, given.mappings)
    FROM ${jsonRows(rows, "id int, texts jsonb, mappings jsonb")}
    WHERE concepts.id = given.id AND (concepts.texts, concepts.mappings) IS DISTINCT FROM (given.texts, given.mappings)
    RETURNING concepts.id`;
  return saved.map(({ id }) => id);
}
