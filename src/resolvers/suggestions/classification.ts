import { Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { requireRole } from "../../access/permissions.js";
import { optionalRowId } from "../../common/global-id.js";
import type { Entity as EntityRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { Classification, ClassifyInput, FilingSuggestion } from "../../schema/classification.js";
import { Concept } from "../../schema/concept.js";
import { Entity } from "../../schema/entity.js";
import { type Classification as Answer, classify } from "../../suggestions/classify.js";
import type { FilingProposal, Suggestion } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";
import { Input } from "../request/payload.js";

type Row = Suggestion<FilingProposal>;

@Resolver(() => FilingSuggestion)
export class ClassificationResolver {
  @Query(() => Classification, { nullable: true, description: "The concepts that an item belongs under, best first." })
  classify(@Input(ClassifyInput) input: ClassifyInput, @Ctx() context: Context): Promise<Answer> {
    if (input.judge) requireRole(context.principal, "EDITOR", "Asking the language model");
    return classify(context, {
      ...input,
      entityId: optionalRowId("Entity", input.entityId, "entityId"),
      subtreeId: optionalRowId("Concept", input.subtreeId, "subtreeId"),
    });
  }

  @FieldResolver(() => String, { description: "The item's name." })
  name(@Root() { proposal }: Row): string {
    return proposal.name;
  }

  @FieldResolver(() => Entity, { nullable: true, description: "Null when the item is not an entity of the graph." })
  entity(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(proposal.entityId);
  }

  @FieldResolver(() => Concept, { nullable: true, description: "Null once that concept has been deleted." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => [Concept], { description: "From a root down to the concept." })
  path(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow[]> {
    return load.path({ graphId }, proposal.conceptId);
  }
}
