import { Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { optionalRowId, rowId } from "../../common/global-id.js";
import type { Entity as EntityRow, Graph as GraphRow, Mark } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { DocumentHeading } from "../../graph/documents/documents.js";
import { resetMention, setMention } from "../../graph/mentions/corrections.js";
import { marksInDocument, marksOfConcept, marksOfEntity } from "../../graph/mentions/marks.js";
import { isMarking, PATIENCE_SECONDS, untilMarked } from "../../graph/mentions/pending.js";
import { First10, First50, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { Document } from "../../schema/document.js";
import { Entity } from "../../schema/entity.js";
import { Graph } from "../../schema/graph.js";
import {
  Mention,
  MentionConnection,
  MentionPayload,
  ResetMentionInput,
  SetMentionInput,
} from "../../schema/mention.js";
import { type Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

/** A mark, or a place where the set expander found a name. */
type Row = Partial<Mark> & { name?: string };

const WAITS = `After an edit it waits up to ${PATIENCE_SECONDS} seconds for the marking. See \`Graph.isMarking\`.`;

async function marks(
  context: Context,
  listing: Listing<Mark>,
  { id, graphId }: { id: number; graphId: number },
  page: PageArgs,
): Promise<Connection<Mark>> {
  await context.load.batched(["marked", graphId], id, async (ids) => {
    await untilMarked(context, graphId);
    return [...ids];
  });
  return storedConnection(context, listing, id, page);
}

@Resolver(() => Mention)
export class MentionResolver {
  @FieldResolver(() => String, { description: "The concept's label, or the entity's name." })
  async name(@Root() { name, conceptId, entityId }: Row, @Ctx() { load }: Context): Promise<string> {
    return name ?? (await load.concept(conceptId))?.label ?? (await load.entity(entityId))?.name ?? "";
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "A mention has this or `entity`, but for a `MemberSuggestion`'s.",
  })
  concept(@Root() { conceptId }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(conceptId);
  }

  @FieldResolver(() => Entity, { nullable: true })
  entity(@Root() { entityId }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(entityId);
  }

  @FieldResolver(() => Boolean, { description: "Whether a person set it." })
  isCorrected(@Root() { isCorrected = false }: Row): boolean {
    return isCorrected;
  }

  @Mutation(() => MentionPayload, {
    description: "Says what some words name, in place of the mentions that overlap them.",
  })
  setMention(@Input(SetMentionInput) input: SetMentionInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() =>
      setMention(context, {
        ...input,
        documentId: rowId("Document", input.documentId, "documentId"),
        conceptId: optionalRowId("Concept", input.conceptId, "conceptId"),
        entityId: optionalRowId("Entity", input.entityId, "entityId"),
      }),
    );
  }

  @Mutation(() => MentionPayload, { description: "Takes back the corrections that overlap a stretch." })
  resetMention(@Input(ResetMentionInput) input: ResetMentionInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() =>
      resetMention(context, { ...input, documentId: rowId("Document", input.documentId, "documentId") }),
    );
  }
}

@Resolver(() => Document)
export class DocumentMentionsResolver {
  @FieldResolver(() => MentionConnection, { description: `In reading order, with no overlaps. ${WAITS}` })
  mentions(
    @Root() document: DocumentHeading,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Mark>> {
    return marks(context, marksInDocument, document, page);
  }
}

@Resolver(() => Concept)
export class ConceptMentionsResolver {
  @FieldResolver(() => MentionConnection, { description: `Where the documents name it. ${WAITS}` })
  mentions(
    @Root() concept: ConceptRow,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Mark>> {
    return marks(context, marksOfConcept, concept, page);
  }
}

@Resolver(() => Entity)
export class EntityMentionsResolver {
  @FieldResolver(() => MentionConnection, { description: `Where the documents name it. ${WAITS}` })
  mentions(
    @Root() entity: EntityRow,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Mark>> {
    return marks(context, marksOfEntity, entity, page);
  }
}

@Resolver(() => Graph)
export class GraphMarkingResolver {
  @FieldResolver(() => Boolean, {
    description:
      "True while the mentions lag behind the edits, as after a large import. Read them again once it is false.",
  })
  isMarking(@Root() graph: GraphRow, @Ctx() { readPool }: Context): Promise<boolean> {
    return isMarking(readPool, graph);
  }
}
