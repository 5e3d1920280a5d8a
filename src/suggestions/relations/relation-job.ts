// The job in which the language model reads relations between entities out of the documents.
import { setImmediate } from "node:timers/promises";
import { chunks, groupBy, unique } from "../../common/collections.js";
import type { Stretch } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Graph, type Job, type Queryable, queryRows, type RelationType, sql } from "../../db/database.js";
import { heldAmong, keyOfTriple, tripleOf } from "../../graph/entities/entity-relations.js";
import { requireGraph } from "../../graph/graphs.js";
import { untilMarked } from "../../graph/mentions/pending.js";
import { readRelationTypes } from "../../graph/properties/declarations.js";
import { isCalled } from "../../graph/properties/relations.js";
import { type Consultation, requireServer, whyUnavailable } from "../../llm/consultation.js";
import type { BulkPlan } from "../bulk-plan.js";
import { requestBulk } from "../bulk-requests.js";
import type { RelationProposal } from "../kinds/relation.js";
import type { Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";
import { relationPrompt } from "./relation-prompt.js";
import { type SharedSentence, sharedSentences } from "./shared-sentences.js";

const DOCUMENTS_PER_STEP = 20;
/** A sentence past either is a list or a table. */
const MAX_ENTITIES = 12;
const MAX_SENTENCE_LENGTH = 1000;
const MAX_CONCEPTS_SHOWN = 3;

type Found = Suggestion<RelationProposal>;
type Sentence = SharedSentence & { documentId: number };

export async function requestRelations(
  caller: Caller,
  graphKey: string,
  input: { documentIds?: number[]; maxRequests?: number },
): Promise<{ job: Job }> {
  const graph = await requireGraph(caller.db, graphKey);
  requireServer(caller, graph);
  await requireTypes(caller.db, graph);
  if (input.maxRequests !== undefined && input.maxRequests < 1)
    throw new Refusal("INVALID", "Reading relations needs a budget of at least one request.", ["maxRequests"]);
  return requestBulk(caller, graphKey, { ...input, method: "RELATIONS" });
}

async function requireTypes(tx: Queryable, graph: Graph): Promise<RelationType[]> {
  const types = await readRelationTypes({ tx, graph }, "ENTITY");
  if (types.length > 0) return types;
  throw new Refusal(
    "INVALID",
    "The graph declares no relation between entities. Declare those that are to be looked for.",
  );
}

export async function relationPlan(caller: Caller, graph: Graph, chosenIds?: number[]): Promise<BulkPlan<Found>> {
  const { db, llm } = caller;
  if (!llm) throw whyUnavailable(caller, graph) as Refusal;
  const types = await requireTypes(db, graph);
  await untilMarked(caller, graph.id, Infinity);
  const documents = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM documents WHERE graph_id = ${graph.id} AND (${!chosenIds} OR id = ANY(${chosenIds ?? []}::int[]))
      AND (SELECT count(DISTINCT entity_id) FROM marks WHERE document_id = documents.id) > 1
    ORDER BY id`;
  const batches = [
    ...chunks(
      documents.map(({ id }) => id),
      DOCUMENTS_PER_STEP,
    ),
  ];

  // Counted first, so that the job can say what it will cost. They are not kept, since a corpus may have millions.
  const count = { fit: 0, unfit: 0 };
  for (const ids of batches) {
    caller.signal.throwIfAborted();
    for (const sentence of await sentencesIn(db, ids)) count[isFit(sentence) ? "fit" : "unfit"]++;
  }
  await llm.expect(count.fit);
  const warnings: string[] = [];
  if (count.unfit > 0) {
    const limits = `more than ${MAX_ENTITIES} entities or ${MAX_SENTENCE_LENGTH} characters`;
    warnings.push(`Passed over ${counted(count.unfit, "sentence")} with ${limits}.`);
  } else if (count.fit === 0) warnings.push("No sentence mentions two of the graph's entities.");

  return {
    steps: batches.map((ids) => async () => readSentences(db, llm, types, (await sentencesIn(db, ids)).filter(isFit))),
    warnings,
    async conclude(found, { tx }) {
      const firsts = Array.from(groupBy(found, ({ proposal }) => keyOfTriple(proposal)).values(), ([first]) => first);
      const isHeld = await heldAmong(
        tx,
        firsts.map(({ proposal }) => proposal),
      );
      return firsts.filter(({ proposal }) => !isHeld(proposal));
    },
  };
}

function isFit({ span, words }: Sentence): boolean {
  return words.size <= MAX_ENTITIES && span.text.length <= MAX_SENTENCE_LENGTH;
}

/** The texts and their marks are read in one statement, so that the offsets are of those very texts. */
async function sentencesIn(db: Queryable, documentIds: readonly number[]): Promise<Sentence[]> {
  const documents = await queryRows<{ id: number; text: string; marks: (Stretch & { entityId: number })[] | null }>(
    db,
    sql`
      SELECT id, text, (
        SELECT jsonb_agg(jsonb_build_object('start', start, 'end', "end", 'entityId', entity_id) ORDER BY start)
        FROM marks WHERE document_id = documents.id AND entity_id IS NOT NULL
      ) AS marks
      FROM documents WHERE id = ANY(${documentIds}::int[]) ORDER BY id`,
  );
  const sentences: Sentence[][] = [];
  for (const { id, text, marks } of documents) {
    sentences.push(sharedSentences(text, marks ?? []).map((sentence) => ({ ...sentence, documentId: id })));
    await setImmediate();
  }
  return sentences.flat();
}

async function readSentences(
  db: Queryable,
  llm: Consultation,
  types: readonly RelationType[],
  sentences: readonly Sentence[],
): Promise<Found[]> {
  const rows = await db.$queryRaw<{ id: number; name: string; concepts: string[] }[]>`
    SELECT id, name, ARRAY(
      SELECT label FROM memberships JOIN concepts ON concepts.id = concept_id WHERE entity_id = entities.id
      ORDER BY label LIMIT ${MAX_CONCEPTS_SHOWN}
    ) AS concepts
    FROM entities WHERE id = ANY(${unique(sentences.flatMap(({ words }) => [...words.keys()]))}::int[])`;
  const byId = new Map(rows.map((entity) => [entity.id, entity]));

  const found = await Promise.all(
    sentences.map(async ({ documentId, span, before, words }) => {
      const named = [...words.keys()].flatMap((id) => byId.get(id) ?? []);
      const entities = named.map(({ id, name, concepts }) => ({ name, words: words.get(id) ?? [], concepts }));
      const claims = await llm.ask(relationPrompt({ before, sentence: span.text, entities }, types));
      return (claims ?? []).map((claim): Found => {
        const type = types.find((declared) => isCalled(declared, claim.name)) as RelationType;
        const triple = tripleOf(named[claim.subject].id, type, claim.name, named[claim.object].id);
        const [subject, object] = [triple.subjectId, triple.objectId].map((id) => byId.get(id)?.name ?? "");
        return {
          graphId: type.graphId,
          modelId: null,
          // Nothing says how likely it is to be right, so no threshold above 0 takes it.
          confidence: 0,
          calibrated: false,
          opinion: { model: llm.server.model, reason: claim.reason || undefined },
          proposal: { kind: "RELATION", ...triple, subject, name: type.name, object, documentId, span },
        };
      });
    }),
  );
  return found.flat();
}
