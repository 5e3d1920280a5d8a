import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { ChangePayload, SeenRevision } from "./change.js";
import { connectionOf, Node } from "./common.js";
import { EdgeOrigin } from "./edge.js";

const UNSEEN_IN_ENTITY = "A later change to the entity or its links gives `CONFLICT`.";

@ObjectType({ implements: Node, description: "An instance of concepts: Google, of `search engine company`." })
export class Entity {
  @Field(() => String, { nullable: true, description: "The user's own identifier, such as a SKU." }) key?: string;
  @Field(() => String) name!: string;
  @Field(() => String, { nullable: true }) description?: string;
  @Field(() => String, {
    nullable: true,
    description:
      "What its feed last filed it under, in the feed's own words. For a name that was approved: Person, Place or Organization.",
  })
  category?: string;
}

export const EntityConnection = connectionOf("Entity", () => Entity);

@ObjectType({
  description: "A stretch of text, in UTF-16 code units: `source.slice(start, end) === text` in JavaScript.",
})
export class Span {
  @Field(() => Int) start!: number;
  @Field(() => Int) end!: number;
  @Field(() => String) text!: string;
}

@ObjectType({ description: "The link from an entity to one of its concepts." })
export class Membership {
  @Field(() => EdgeOrigin) origin!: string;
  @Field(() => Span, {
    nullable: true,
    description: "The evidence in the entity's description. It follows edits to that text.",
  })
  span?: Span;
}

export const MembershipConnection = connectionOf("Membership", () => Membership);

@InputType()
export class EntityValueInput {
  @Field(() => String, { description: "One of `Graph.entityAttributes`." }) name!: string;
  @Field(() => String, { nullable: true, description: "As text, whatever its type. Null removes it." }) value?:
    string | null;
}

@InputType()
export class CreateEntityInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true, description: "Unique among the graph's entities." }) key?: string | null;
  @Field(() => String) name!: string;
  @Field(() => String, { nullable: true }) description?: string | null;
  @Field(() => [String], { nullable: true }) aliases?: string[] | null;
  @Field(() => [String], { nullable: true, description: "IRIs, or CURIEs such as `wikidata:Q7085`." })
  externalIds?: string[] | null;
  @Field(() => [ID], { nullable: true }) conceptIds?: string[] | null;
  @Field(() => [EntityValueInput], { nullable: true }) attributes?: EntityValueInput[] | null;
  @SeenRevision("If the same entity has been made since, that one is returned, so the call is safe to repeat.")
  seenRevision?: number | null;
}

@InputType()
abstract class EntityInput {
  @Field(() => ID) entityId!: string;
}

@InputType({ description: "A field that is left out stays as it is." })
export class UpdateEntityInput extends EntityInput {
  @Field(() => String, { nullable: true }) name?: string | null;
  @Field(() => String, { nullable: true, description: "Null removes it." }) description?: string | null;
  @Field(() => String, { nullable: true, description: "Null removes it." }) key?: string | null;
  @Field(() => [String], { nullable: true, description: "All its aliases." }) aliases?: string[] | null;
  @Field(() => [String], { nullable: true, description: "All its external ids." }) externalIds?: string[] | null;
  @Field(() => [ID], { nullable: true, description: "All its concepts. The links to any others are removed." })
  conceptIds?: string[] | null;
  @Field(() => [EntityValueInput], { nullable: true, description: "Those that are left out stay as they are." })
  attributes?: EntityValueInput[] | null;
  @SeenRevision(UNSEEN_IN_ENTITY) seenRevision?: number | null;
}

@InputType()
export class DeleteEntityInput extends EntityInput {
  @SeenRevision(UNSEEN_IN_ENTITY) seenRevision?: number | null;
}

@InputType()
export class MergeEntitiesInput extends EntityInput {
  @Field(() => ID, { description: "The entity that stays." }) intoId!: string;
  @SeenRevision("A later change to either entity or its links gives `CONFLICT`.") seenRevision?: number | null;
}

@InputType()
export class LinkEntityInput extends EntityInput {
  @Field(() => ID) conceptId!: string;
}

@InputType()
export class UnlinkEntityInput extends LinkEntityInput {}

@ObjectType()
export class EntityPayload extends ChangePayload {
  @Field(() => Entity, { nullable: true }) entity?: Entity;
}

@ObjectType()
export class DeleteEntityPayload extends ChangePayload {}
