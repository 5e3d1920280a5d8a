import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Resolver, Root } from "type-graphql";
import { rowId, rowIds } from "../../common/global-id.js";
import { Refusal } from "../../common/refusal.js";
import type { Graph as GraphRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { createDocument, deleteDocuments, setTag, updateDocument } from "../../graph/documents/document-edits.js";
import {
  conceptsOfDocument,
  documentsOfConcept,
  documentsOfGraph,
  documentsOfSubtree,
  relatedDocuments,
} from "../../graph/documents/document-lists.js";
import { DOCUMENT_HEADINGS, type DocumentHeading as Row } from "../../graph/documents/documents.js";
import { First10, First20, First50, type PageArgs } from "../../schema/common.js";
import { Concept, ConceptConnection } from "../../schema/concept.js";
import { Document, DocumentConnection } from "../../schema/document.js";
import * as types from "../../schema/document-edits.js";
import { Graph } from "../../schema/graph.js";
import { type Connection, sortedConnection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

function tagOf({ documentId, conceptId }: types.LinkDocumentInput): { documentId: number; conceptId: number } {
  return {
    documentId: rowId("Document", documentId, "documentId"),
    conceptId: rowId("Concept", conceptId, "conceptId"),
  };
}

@Resolver(() => Document)
export class DocumentResolver {
  @FieldResolver(() => String)
  text(@Root() document: Row, @Ctx() { load }: Context): Promise<string> {
    return load.documentText(document.id);
  }

  @FieldResolver(() => ConceptConnection, { description: "What it is tagged with." })
  concepts(
    @Root() document: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<ConceptRow>> {
    return sortedConnection(context, conceptsOfDocument, document, page);
  }

  @FieldResolver(() => DocumentConnection, {
    description: "Those that share a concept with it, closest first. A rarer or deeper concept counts more.",
  })
  related(@Root() document: Row, @Args(() => First10) page: PageArgs, @Ctx() context: Context): Connection<Row> {
    return storedConnection(context, relatedDocuments(document.graphId), document.id, page);
  }

  @Mutation(() => types.DocumentPayload)
  createDocument(
    @Input(types.CreateDocumentInput) input: types.CreateDocumentInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      createDocument(context, { ...input, conceptIds: rowIds("Concept", input.conceptIds, "conceptIds") }),
    );
  }

  @Mutation(() => types.DocumentPayload)
  updateDocument(
    @Input(types.UpdateDocumentInput) input: types.UpdateDocumentInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      updateDocument(context, {
        ...input,
        documentId: rowId("Document", input.documentId, "documentId"),
        conceptIds: input.conceptIds ? rowIds("Concept", input.conceptIds, "conceptIds") : undefined,
      }),
    );
  }

  @Mutation(() => types.DocumentPayload, { description: "Tags a document with a concept." })
  linkDocument(
    @Input(types.LinkDocumentInput) input: types.LinkDocumentInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setTag(context, tagOf(input), true));
  }

  @Mutation(() => types.DocumentPayload)
  unlinkDocument(
    @Input(types.UnlinkDocumentInput) input: types.UnlinkDocumentInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setTag(context, tagOf(input), false));
  }

  @Mutation(() => types.DeleteDocumentsPayload)
  deleteDocuments(
    @Input(types.DeleteDocumentsInput) input: types.DeleteDocumentsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      deleteDocuments(context, { ...input, ids: input.ids ? rowIds("Document", input.ids, "ids") : undefined }),
    );
  }
}

@Resolver(() => Graph)
export class GraphDocumentsResolver {
  @FieldResolver(() => Document, { nullable: true, description: "Give either `key` or `id`." })
  async document(
    @Root() graph: GraphRow,
    @Arg("key", () => String, { nullable: true }) key: string | null | undefined,
    @Arg("id", () => ID, { nullable: true }) id: string | null | undefined,
    @Ctx() { load }: Context,
  ): Promise<Row | null> {
    if (key != null && id == null) return load.reads().rowByKey(`${DOCUMENT_HEADINGS} AS documents`, graph.id, key);
    if (key != null || id == null) throw new Refusal("INVALID", "Give either the document's key or its id.");
    const document = await load.document(rowId("Document", id, "id"));
    return document?.graphId === graph.id ? document : null;
  }

  @FieldResolver(() => DocumentConnection, {
    description: "In the order of their import, or with `search` best first.",
  })
  documents(
    @Root() graph: GraphRow,
    @Arg("search", () => String, {
      nullable: true,
      description: 'Words that must all be in the title or the text, in any form. It may have "phrases" and beginn*.',
    })
    search: string | null | undefined,
    @Arg("untagged", () => Boolean, { defaultValue: false, description: "Only those that have no concept." })
    untagged: boolean,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<Row> {
    return storedConnection(context, documentsOfGraph(graph.language, { search, untagged }), graph.id, page);
  }
}

@Resolver(() => Concept)
export class ConceptDocumentsResolver {
  @FieldResolver(() => DocumentConnection, { description: "Those that are tagged with it, by title." })
  documents(
    @Root() concept: ConceptRow,
    @Arg("subtree", () => Boolean, {
      defaultValue: false,
      description: "Whether its descendants' documents count too.",
    })
    subtree: boolean,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Row>> {
    return sortedConnection(context, subtree ? documentsOfSubtree : documentsOfConcept, concept, page);
  }
}
