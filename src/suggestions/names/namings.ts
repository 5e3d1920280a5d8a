import { chunks, groupBy } from "../../common/collections.js";
import type { TextSpan } from "../../common/names.js";
import type { Queryable } from "../../db/database.js";
import { anchored } from "../../graph/entities/entity-relations.js";
import { type Naming, namingAt } from "../../ml/names/describe.js";

/** A text can be a megabyte long. */
const DOCUMENTS_PER_READ = 20;

type Example = { documentId: number; span: TextSpan };

/** For each list of examples, the sentences of those that are still in their documents. */
export async function namingsOf(db: Queryable, lists: readonly (readonly Example[])[]): Promise<Naming[][]> {
  const byDocument = groupBy(lists.flat(), ({ documentId }) => documentId);
  const namings = new Map<Example, Naming>();
  for (const ids of chunks([...byDocument.keys()], DOCUMENTS_PER_READ)) {
    const documents = await db.document.findMany({ where: { id: { in: ids } }, select: { id: true, text: true } });
    for (const { id, text } of documents) {
      for (const example of byDocument.get(id) ?? []) {
        const span = anchored(example.span, text);
        if (span) namings.set(example, namingAt(text, span));
      }
    }
  }
  return lists.map((examples) => examples.flatMap((example) => namings.get(example) ?? []));
}
