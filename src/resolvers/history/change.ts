import { Arg, Args, Ctx, FieldResolver, Int, Mutation, Resolver, Root, Subscription } from "type-graphql";
import { isForOneGraph } from "../../access/permissions.js";
import { rowId } from "../../common/global-id.js";
import type { Change as Row, Graph as GraphRow } from "../../db/database.js";
import {
  changesMatching,
  changesOfConcept,
  changesOfGraph,
  conceptsOfChange,
  undoingsOf,
  watchChanges,
} from "../../graph/history/changes.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { requireGraph } from "../../graph/graphs.js";
import { undoChange } from "../../graph/history/undo.js";
import { announcing } from "../../publishing/releases.js";
import { Change, ChangeConnection, GraphChangesArgs, UndoChangeInput, UndoChangePayload } from "../../schema/change.js";
import { First20, type PageArgs } from "../../schema/common.js";
import { Concept, ConceptConnection } from "../../schema/concept.js";
import { Graph } from "../../schema/graph.js";
import { SuggestionConnection } from "../../schema/review.js";
import { requestFollowUp } from "../../suggestions/mapping/follow-ups.js";
import type { StoredSuggestion } from "../../suggestions/decisions.js";
import { withdrawAddedAnswers } from "../../suggestions/mapping/rescoring.js";
import { correctConfidences } from "../../suggestions/measuring/corrections.js";
import { suggestionsOfChange } from "../../suggestions/queue.js";
import { type Connection, sortedConnection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";
import { stream } from "../request/stream.js";

@Resolver(() => Change)
export class ChangeResolver {
  @FieldResolver(() => Change, { nullable: true, description: "The change that this one takes back." })
  undoes(@Root() change: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return load.change(change.undoesId);
  }

  @FieldResolver(() => Change, {
    nullable: true,
    description: "The change that takes this one back. Null again once that has been undone itself.",
  })
  undoneBy(@Root() change: Row, @Ctx() { load, readPool }: Context): Promise<Row | undefined> {
    return load.batched(["undoings"], change.id, (ids) => undoingsOf(readPool, ids));
  }

  @FieldResolver(() => ConceptConnection, { description: "The concepts that it touched, as they are now." })
  concepts(
    @Root() change: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<ConceptRow>> {
    return sortedConnection(context, conceptsOfChange, change, page);
  }

  @FieldResolver(() => SuggestionConnection, { description: "The suggestions that it queued or decided on." })
  suggestions(
    @Root() change: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<StoredSuggestion> {
    const listing = suggestionsOfChange({ withinGraph: isForOneGraph(context.principal) });
    return storedConnection(context, listing, change.id, page);
  }

  @Mutation(() => UndoChangePayload, { description: "Takes any change back, as a new change." })
  undoChange(@Input(UndoChangeInput) input: UndoChangeInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() => {
      const changeId = rowId("Change", input.changeId, "changeId");
      return undoChange(context, changeId, async (writer, work) => {
        await withdrawAddedAnswers(writer, changeId);
        await announcing(context.jobs)(writer, work);
        await correctConfidences(writer);
        await requestFollowUp(context, writer);
      });
    });
  }

  @Subscription(() => Change, {
    description: "Each change to a graph, once and in order.",
    async subscribe({ args, context }: { args: GraphChangesArgs; context: Context }) {
      const { id, revision } = await requireGraph(context.db, args.graph);
      return stream((signal) => watchChanges(context, id, args.afterRevision ?? revision, signal));
    },
  })
  graphChanges(@Root() change: Row, @Args(() => GraphChangesArgs) _: GraphChangesArgs): Row {
    return change;
  }
}

@Resolver(() => Graph)
export class GraphHistoryResolver {
  @FieldResolver(() => ChangeConnection, { description: "Newest first." })
  changes(
    @Root() graph: GraphRow,
    @Arg("search", () => String, {
      nullable: true,
      description:
        "Part of a summary, an author or a key's name; a revision; or the whole name of a concept, an entity or a term that was touched. A former name counts too.",
    })
    search: string | null | undefined,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<Row> {
    return storedConnection(context, search?.trim() ? changesMatching(search) : changesOfGraph, graph.id, page);
  }

  @FieldResolver(() => Change, { nullable: true, description: "The change that made a revision." })
  change(
    @Root() graph: GraphRow,
    @Arg("revision", () => Int) revision: number,
    @Ctx() { db }: Context,
  ): Promise<Row | null> {
    return db.change.findUnique({ where: { graphId_revision: { graphId: graph.id, revision } } });
  }
}

@Resolver(() => Concept)
export class ConceptHistoryResolver {
  @FieldResolver(() => ChangeConnection, {
    description: "The changes to it, its edges and its entities, newest first.",
  })
  changes(@Root() concept: ConceptRow, @Args(() => First20) page: PageArgs, @Ctx() context: Context): Connection<Row> {
    return storedConnection(context, changesOfConcept, concept.id, page);
  }
}
