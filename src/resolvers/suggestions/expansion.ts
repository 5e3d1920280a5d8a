import { Args, Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { withoutNulls } from "../../common/collections.js";
import { optionalRowId } from "../../common/global-id.js";
import type { Entity as EntityRow, Mention as MentionRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { mentionsOfName } from "../../graph/entities/mentions.js";
import { First10, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { Entity } from "../../schema/entity.js";
import { ExpandSetInput, MemberSuggestion, SetExpansion } from "../../schema/expansion.js";
import { MentionConnection } from "../../schema/mention.js";
import { expandSet, type SetExpansion as Expansion } from "../../suggestions/expand-set.js";
import type { MemberProposal, Suggestion } from "../../suggestions/proposal.js";
import { type Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input } from "../request/payload.js";

type Row = Suggestion<MemberProposal>;

@Resolver(() => MemberSuggestion)
export class ExpansionResolver {
  @Query(() => SetExpansion, { nullable: true, description: "More members of the class that some entities belong to." })
  expandSet(@Input(ExpandSetInput) input: ExpandSetInput, @Ctx() context: Context): Promise<Expansion> {
    return expandSet(context, {
      ...input,
      conceptId: optionalRowId("Concept", input.conceptId, "conceptId"),
      options: withoutNulls(input.options ?? {}),
    });
  }

  @FieldResolver(() => String)
  name(@Root() { proposal }: Row): string {
    return proposal.name;
  }

  @FieldResolver(() => String, { nullable: true })
  className(@Root() { proposal }: Row): string | undefined {
    return proposal.className;
  }

  @FieldResolver(() => Concept, { nullable: true, description: "The concept that was expanded, if one was." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => Entity, {
    nullable: true,
    description: "Null when the name was found in the documents and is not an entity of the graph.",
  })
  entity(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(proposal.entityId);
  }

  @FieldResolver(() => MentionConnection, { description: "The evidence: where the name stands in the documents." })
  mentions(@Root() row: Row, @Args(() => First10) page: PageArgs, @Ctx() context: Context): Connection<MentionRow> {
    return storedConnection(context, mentionsOfName(row.proposal.name), row.graphId, page);
  }
}
