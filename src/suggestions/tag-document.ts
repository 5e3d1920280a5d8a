import { groupBy } from "../common/collections.js";
import type { TextSpan } from "../common/names.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, checkedText, cleanLabel, MAX_LENGTH, onOneLine } from "../common/text.js";
import type { Graph, Queryable } from "../db/database.js";
import { requireGraph } from "../graph/graphs.js";
import type { Model } from "../models/store.js";
import { servingTagger } from "../models/tagger.js";
import { MAX_CONCEPTS } from "./classify.js";
import { rejectedAbout } from "./decisions.js";
import type { TagProposal } from "./kinds/tag.js";
import { digest, formsOf, identityOf, type Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

/** A suggestion's id carries its proposal, so these keep that short. */
const NAME_LENGTH = 80;
const SPANS_IN_PROPOSAL = 5;
/** For a proposal that is made only to find its subject, which does not depend on the concept. */
const ANY_CONCEPT = 0;

export interface TagQuery {
  graph: string;
  title?: string | null;
  text?: string | null;
  documentId?: number;
  limit: number;
}

/** With `id`, it is a document of the graph. */
interface DocumentToTag {
  id?: number;
  title: string | null;
  text: string;
  /** Concepts that are not to be offered, besides those that people have rejected for it. */
  taggedIds?: number[];
}

/** A fresh suggestion has more spans than its proposal. */
export type SuggestedTag = Suggestion<TagProposal> & { spans?: TextSpan[] };

export interface Tagging {
  model: Model | null;
  calibrated: boolean;
  suggestions: SuggestedTag[];
}

export async function tagDocument(caller: Caller, query: TagQuery): Promise<Tagging> {
  const limit = checkedRange(query.limit, "limit", 1, MAX_CONCEPTS);
  const graph = await requireGraph(caller.db, query.graph);
  const [tagging] = await tagsFor(caller, graph, [await documentAskedFor(caller.db, graph, query)], limit);
  return tagging;
}

/** Each document's suggestions, surest first. Leaves out the concepts that people have rejected for it. */
export async function tagsFor(
  caller: Caller,
  graph: Graph,
  documents: readonly DocumentToTag[],
  limit: number,
): Promise<Tagging[]> {
  const blanks = documents.map(blankProposal);
  const rejections = groupBy(await rejectedAbout(caller.db, graph.id, blanks.flatMap(formsOf)), (one) => one.subject);
  const texts = documents.map(({ title, text, taggedIds = [] }, index) => {
    const rejected = formsOf(blanks[index]).flatMap((form) => rejections.get(identityOf(form).subject) ?? []);
    const rejectedIds = rejected.map(({ proposal }) => (proposal as TagProposal).conceptId);
    return { title, text, excludedIds: [...taggedIds, ...rejectedIds] };
  });

  const { model, calibrated, rank } = await servingTagger(caller, graph);
  const rankings = await rank(texts, { limit, areStored: documents.every(({ id }) => id) });
  return rankings.map((ranking, index) => ({
    model,
    calibrated,
    suggestions: ranking.map(({ conceptId, confidence, spans }) => ({
      graphId: graph.id,
      modelId: model?.id ?? null,
      proposal: { ...blanks[index], conceptId, spans: spans.slice(0, SPANS_IN_PROPOSAL) },
      confidence,
      calibrated,
      spans,
    })),
  }));
}

function blankProposal({ id, title, text }: DocumentToTag): TagProposal {
  const name = onOneLine((title ?? text).trim().slice(0, NAME_LENGTH).toWellFormed());
  return { kind: "TAG", documentId: id, name, textHash: digest(text), conceptId: ANY_CONCEPT, spans: [] };
}

async function documentAskedFor(db: Queryable, graph: Graph, query: TagQuery): Promise<DocumentToTag> {
  const select = { id: true, title: true, text: true };
  if (query.documentId !== undefined && query.text == null && query.title == null) {
    const stored = await db.document.findFirst({ where: { graphId: graph.id, id: query.documentId }, select });
    if (stored) return stored;
    throw new Refusal("NOT_FOUND", "The graph has no such document.", ["documentId"]);
  }
  if (query.documentId !== undefined || query.text == null) {
    const message = "Give either a text and perhaps a title, or the documentId of a stored document.";
    throw new Refusal("INVALID", message, ["text"]);
  }
  const text = checkedText(query.text, "text", MAX_LENGTH.document);
  const title = query.title?.trim() ? cleanLabel(query.title, "title") : null;
  // Postgres compares the lengths first, so this reads few texts.
  const where = { graphId: graph.id, text, ...(title && { title }) };
  return (await db.document.findFirst({ where, select, orderBy: { id: "asc" } })) ?? { title, text };
}
