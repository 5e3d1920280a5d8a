import { chunks, groupBy } from "../../common/collections.js";
import type { TextSpan } from "../../common/names.js";
import type { Entity, Graph, Queryable } from "../../db/database.js";
import { documentTexts } from "../../graph/documents/texts.js";
import { anchored } from "../../graph/entities/entity-relations.js";
import { typeOfEntity } from "../../graph/entities/entity-types.js";
import { descriptionFrom, type Naming, namingAt } from "../../ml/names/describe.js";

/** A text can be a megabyte long. */
const DOCUMENTS_PER_READ = 20;

/** An entity is described from the first of its mentions in the documents that have the most. */
const DESCRIBED_FROM = { documents: 8, mentions: 40 };

type Example = { documentId: number; span: TextSpan };

/** For each list of examples, the sentences of those that are still in their documents. */
export async function namingsOf(db: Queryable, lists: readonly (readonly Example[])[]): Promise<Naming[][]> {
  const byDocument = groupBy(lists.flat(), ({ documentId }) => documentId);
  const namings = new Map<Example, Naming>();
  for (const ids of chunks([...byDocument.keys()], DOCUMENTS_PER_READ)) {
    for (const { id, text } of await documentTexts(db, ids)) {
      for (const example of byDocument.get(id) ?? []) {
        const span = anchored(example.span, text);
        if (span) namings.set(example, namingAt(text, span));
      }
    }
  }
  return lists.map((examples) => examples.flatMap((example) => namings.get(example) ?? []));
}

/** Its own description, or else one made of the sentences that mention it. */
export async function descriptionOf(
  db: Queryable,
  graph: Pick<Graph, "language">,
  entity: Entity,
): Promise<string | undefined> {
  if (entity.description) return entity.description;
  const marked = await db.$queryRaw<{ id: number; starts: number[]; ends: number[] }[]>`
    SELECT document_id AS id, array_agg(start ORDER BY start) AS starts, array_agg("end" ORDER BY start) AS ends
    FROM marks WHERE entity_id = ${entity.id} GROUP BY document_id ORDER BY count(*) DESC, id LIMIT ${DESCRIBED_FROM.documents}`;
  const texts = new Map(
    (
      await documentTexts(
        db,
        marked.map(({ id }) => id),
      )
    ).map(({ id, text }) => [id, text]),
  );
  const namings = marked.flatMap(({ id, starts, ends }) =>
    starts
      .slice(0, DESCRIBED_FROM.mentions)
      .map((start, index) => namingAt(texts.get(id) ?? "", { start, end: ends[index] })),
  );
  if (namings.length === 0) return undefined;
  return descriptionFrom({ name: entity.name, type: typeOfEntity(entity), language: graph.language }, namings);
}
