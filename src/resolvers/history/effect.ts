import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { isReadableFact } from "../../access/other-graphs.js";
import { Refusal } from "../../common/refusal.js";
import type { Change as ChangeRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import {
  type Effect,
  effectsOn,
  extentsOf,
  kindOf,
  rowsOfChange,
  type WrittenRow,
} from "../../graph/history/effects.js";
import { GRAPH_PORTRAYERS, type Portrayer } from "../../graph/history/portraits.js";
import { Change } from "../../schema/change.js";
import { First20, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import * as types from "../../schema/effect.js";
import { suggestionPortrayer } from "../../suggestions/portrait.js";
import { type Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";

const PORTRAYERS: Record<string, Portrayer> = { ...GRAPH_PORTRAYERS, suggestions: suggestionPortrayer };

function effectOf({ changeId, tableName, id }: WrittenRow, { load, readPool }: Context): Promise<Effect> {
  return load.batched(["effect", changeId, tableName], id, async (ids) => {
    const change = await load.change(changeId);
    if (!change) throw new Refusal("NOT_FOUND", "The graph has been deleted.");
    return effectsOn(readPool, change, tableName, ids, PORTRAYERS[tableName]);
  });
}

@Resolver(() => Change)
export class ChangeEffectsResolver {
  @FieldResolver(() => types.EffectConnection, {
    description: "Each thing that it wrote, before and after. Concepts come first.",
  })
  effects(
    @Root() change: ChangeRow,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<WrittenRow> {
    return storedConnection(context, rowsOfChange, change.id, page);
  }

  @FieldResolver(() => [types.EffectCount], {
    description: "How many things of each kind it wrote, and so how many undoing it would restore.",
  })
  extent(@Root() change: ChangeRow, @Ctx() { load, readPool }: Context): Promise<types.EffectCount[]> {
    return load.batched(["extent"], change.id, (ids) => extentsOf(readPool, ids));
  }
}

@Resolver(() => types.Effect)
export class EffectResolver {
  @FieldResolver(() => types.EffectKind)
  kind(@Root() row: WrittenRow): string {
    return kindOf(row);
  }

  @FieldResolver(() => types.EffectAction)
  async action(@Root() row: WrittenRow, @Ctx() context: Context): Promise<string> {
    return (await effectOf(row, context)).action;
  }

  @FieldResolver(() => String, { description: 'What it is about, such as "tea" or "tea under drink".' })
  async title(@Root() row: WrittenRow, @Ctx() context: Context): Promise<string> {
    return (await effectOf(row, context)).title;
  }

  @FieldResolver(() => [types.Difference], {
    description: "The fields that differ. Of a document's text, the first 2,000 characters are compared.",
  })
  async differences(@Root() row: WrittenRow, @Ctx() context: Context): Promise<types.Difference[]> {
    const { differences } = await effectOf(row, context);
    return differences.filter((difference) => isReadableFact(context.principal, difference));
  }

  @FieldResolver(() => Concept, { nullable: true, description: "For a concept that is still there: as it is now." })
  concept(@Root() row: WrittenRow, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(kindOf(row) === "CONCEPT" ? row.id : null);
  }
}
