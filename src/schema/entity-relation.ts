import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { SeenRevision } from "./change.js";
import { connectionOf } from "./common.js";
import { EdgeOrigin } from "./edge.js";

@ObjectType({ description: "Some words of a document, and what stands around them." })
export class Passage {}

@ObjectType({ description: "A link to another entity, which has the inverse link." })
export class EntityRelation {
  @Field(() => String, { description: "What it is called from this end: a relation type's name, or its inverse." })
  name!: string;
  @Field(() => Boolean, { description: "Whether `name` is the inverse." }) isInverse!: boolean;
  @Field(() => EdgeOrigin) origin!: string;
}

export const EntityRelationConnection = connectionOf("EntityRelation", () => EntityRelation);

@InputType({ description: "A stretch of a document's text, in UTF-16 code units." })
export class EvidenceInput {
  @Field(() => ID) documentId!: string;
  @Field(() => Int) start!: number;
  @Field(() => Int) end!: number;
  @Field(() => String, { nullable: true, description: "The words that were seen there. Others give `CONFLICT`." })
  text?: string | null;
}

@InputType()
export class UnrelateEntitiesInput {
  @Field(() => ID) entityId!: string;
  @Field(() => String, { description: "The name or the inverse of one of `Graph.entityRelationTypes`." }) type!: string;
  @Field(() => ID) otherId!: string;
  @SeenRevision("A later change to the entity or its links gives `CONFLICT`.") seenRevision?: number | null;
}

@InputType()
export class RelateEntitiesInput extends UnrelateEntitiesInput {
  @Field(() => EvidenceInput, { nullable: true, description: "It replaces any that the relation has." })
  evidence?: EvidenceInput | null;
}
