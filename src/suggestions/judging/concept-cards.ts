// All that the language model is told of a concept.
import { groupBy, unique } from "../../common/collections.js";
import { bestText, textsIn } from "../../common/concept-texts.js";
import type { Graph, Queryable } from "../../db/database.js";
import { conceptsById } from "../../graph/concepts.js";
import { Ancestry, type Link } from "../../graph/edges.js";
import { tidied } from "../../llm/prompt.js";

const SHOWN = { ancestors: 4, children: 4, synonyms: 3, definitionLength: 160, tops: 12 };

export interface Card {
  label: string;
  /** Its nearest ancestors, from the top down. */
  path?: string;
  synonyms?: string[];
  definition?: string;
  children?: string[];
}

/** Undefined for a concept that has gone. Its children leave out `hiddenIds`. */
export type CardOf = (conceptId: number, hiddenIds?: readonly number[]) => Card | undefined;

export async function conceptCards(db: Queryable, graph: Graph, conceptIds: readonly number[]): Promise<CardOf> {
  const ids = unique(conceptIds);
  const ancestry = await Ancestry.above(db, ids);
  const ancestorsOf = (id: number, most = SHOWN.ancestors): number[] => {
    const parentIds = ancestry.parentsOf(id);
    if (most === 0 || parentIds.length === 0) return [];
    const firstId = Math.min(...parentIds);
    return [...ancestorsOf(firstId, most - 1), firstId];
  };
  // The oldest children, so that a question stays the same, and its answer stored, as the family grows.
  const links = await db.$queryRaw<(Link & { label: string })[]>`
    SELECT parent.id AS "parentId", child.id AS "childId", child.label FROM unnest(${ids}::int[]) AS parent(id), LATERAL (
      SELECT concepts.id, label FROM edges JOIN concepts ON concepts.id = child_id
      WHERE parent_id = parent.id AND NOT deprecated ORDER BY child_id LIMIT ${SHOWN.children + 1}
    ) AS child`;
  const families = groupBy(links, ({ parentId }) => parentId);
  const concepts = await conceptsById(db, unique([...ids, ...ids.flatMap((id) => ancestorsOf(id))]));
  const some = (texts: string[], most: number): string[] | undefined =>
    texts.length > 0 ? texts.slice(0, most) : undefined;

  return (id, hiddenIds = []) => {
    const concept = concepts.get(id);
    if (!concept) return undefined;
    const path = ancestorsOf(id).flatMap((ancestorId) => concepts.get(ancestorId)?.label ?? []);
    const children = (families.get(id) ?? []).flatMap(({ childId, label }) =>
      hiddenIds.includes(childId) ? [] : label,
    );
    const definition = bestText(concept.texts, "DEFINITION", [graph.language])?.value;
    return {
      label: concept.label,
      path: path.join(" > ") || undefined,
      synonyms: some(textsIn(concept.texts, ["ALTERNATIVE_LABEL"], graph.language), SHOWN.synonyms),
      definition: definition && tidied(definition, SHOWN.definitionLength),
      children: some(children, SHOWN.children),
    };
  };
}

/** The labels at the top of the graph, which say what it is about. A lone root is followed by its children. */
export async function topLabels(db: Queryable, graph: Graph): Promise<string[]> {
  const rows = await db.$queryRaw<{ label: string }[]>`
    WITH tops AS (SELECT concept_id AS id FROM roots WHERE graph_id = ${graph.id} ORDER BY 1 LIMIT ${SHOWN.tops})
    SELECT label FROM (
      SELECT id, 0 AS depth FROM tops UNION ALL SELECT child_id, 1 FROM edges WHERE parent_id IN (SELECT id FROM tops)
    ) AS top JOIN concepts USING (id) WHERE NOT deprecated ORDER BY depth, id LIMIT ${SHOWN.tops}`;
  return rows.map(({ label }) => label);
}
