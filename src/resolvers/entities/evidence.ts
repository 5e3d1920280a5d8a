import type { TextSpan } from "../../common/names.js";
import { anchored } from "../../graph/entities/entity-relations.js";
import type { Context } from "../request/context.js";
import type { Place } from "./passage.js";

/** Where a relation's evidence stands now, if its document and its words are still there. */
export async function evidenceOf(
  { documentId, span }: { documentId?: number | null; span?: TextSpan | null },
  { load }: Context,
): Promise<Place | undefined> {
  if (!documentId || !span) return undefined;
  const place = anchored(span, await load.documentText(documentId));
  return place && { ...place, documentId };
}
