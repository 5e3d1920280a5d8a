// The mapper, which answers in a process of its own, and what it is told of the two graphs.
import { groupBy, unique } from "../common/collections.js";
import { baseLanguage } from "../common/languages.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Database, type Graph, inSnapshot, type Queryable, readAll, ROW_BY_ROW, sql } from "../db/database.js";
import type { Concept } from "../graph/concepts.js";
import type { Link } from "../graph/edges.js";
import { inState } from "../graph/reading/as-of.js";
import type { GraphState } from "../graph/reading/graph-state.js";
import { placedConcept } from "../graph/taxonomy-edits.js";
import type { MappingAnswer } from "../ml/mappings/answers.js";
import type { Question } from "../ml/mappings/crosswalk.js";
import type { Sides } from "../ml/mappings/pairing.js";
import type { MappedConcept } from "../ml/mappings/side.js";
import { mapInTurns } from "../processes/turns.js";
import { mappingEncodingFor } from "./pretrained.js";
import type { ModelRuntime } from "./runtime.js";

const ITEMS_PER_CONCEPT = 3;

export interface Pair {
  source: Graph;
  target: GraphState;
}

export interface Asking extends Question {
  /** The job whose reading of the two graphs is to answer. Decisions change neither, so it is kept for them. */
  jobId: number;
  onProgress?: (done: number) => Promise<void>;
}

/** The mapper's weights were learnt on the default encoders. */
export function isMapperMeasured({ pretrained }: ModelRuntime, { source, target }: Pair): boolean {
  const [used, usual] = [pretrained, {}].map((choices) =>
    mappingEncodingFor([source.language, target.language], choices),
  );
  return used.encoder === usual.encoder && used.strongEncoder === usual.strongEncoder;
}

export function askMapper(
  { db, models, signal }: { db: Database; models: ModelRuntime; signal: AbortSignal },
  pair: Pair,
  { jobId, onProgress, ...question }: Asking,
): Promise<MappingAnswer[][]> {
  const { source, target } = pair;
  const languages = [source.language, target.language];
  const request = {
    ...question,
    cacheKey: [models.keyOf(null, source), models.keyOf(null, target), target.release?.id, jobId].join(" "),
    encoding: mappingEncodingFor(languages, models.pretrained),
    isEnglish: languages.every((tag) => baseLanguage(tag) === "en"),
  };
  const calls = {
    loadSides: () => inSnapshot(db, (tx) => sidesOf(tx, pair)),
    reportProgress: onProgress ?? (() => Promise.resolve()),
  };
  return models.serving("MAPPER", source.id).run("mapConcepts", request, calls, signal);
}

export function nothingToMapTo({ key }: Graph): Refusal {
  return new Refusal("INVALID", `The graph ${quoted(key)} has no concepts in use to map to.`, ["target"]);
}

async function sidesOf(tx: Queryable, { source, target }: Pair): Promise<Sides> {
  const sides = {
    source: await sideOf(tx, source, target.language),
    target: await sideOf(tx, target, source.language),
  };
  if (sides.target.length === 0) throw nothingToMapTo(target);
  return sides;
}

/** A concept's names in the other graph's language count among its synonyms. */
async function sideOf(tx: Queryable, graph: GraphState, otherLanguage: string): Promise<MappedConcept[]> {
  const rows = await readAll<Pick<Concept, "id" | "key" | "label" | "texts">>(
    tx,
    inState(
      graph,
      sql`SELECT id, key, label, texts FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated ORDER BY id`,
    ),
  );
  const links = await readAll<Link>(
    tx,
    inState(graph, sql`SELECT parent_id, child_id FROM edges WHERE graph_id = ${graph.id} ORDER BY parent_id`),
  );
  const linksOf = groupBy(links, ({ childId }) => childId);
  const itemsOf = groupBy(await filedItems(tx, graph), ({ conceptId }) => conceptId);
  return mapInTurns(rows, (row) => {
    const concept = { ...row, parentIds: (linksOf.get(row.id) ?? []).map(({ parentId }) => parentId) };
    const placed = placedConcept(concept, graph.language);
    const synonyms = unique([...placedConcept(concept, otherLanguage).synonyms, ...placed.synonyms]);
    return { ...placed, synonyms, items: itemsOf.get(row.id)?.map(({ name }) => name) };
  });
}

/** The first that were filed, which stay the same as a feed grows, and so are encoded once. */
function filedItems(tx: Queryable, graph: Graph): Promise<{ conceptId: number; name: string }[]> {
  return readAll(
    tx,
    sql`
      SELECT concepts.id AS concept_id, entities.name FROM concepts
      CROSS JOIN LATERAL (
        SELECT entity_id FROM memberships WHERE concept_id = concepts.id ORDER BY id LIMIT ${ITEMS_PER_CONCEPT} ${ROW_BY_ROW}
      ) AS filed JOIN entities ON entities.id = entity_id
      WHERE concepts.graph_id = ${graph.id}`,
  );
}
