import { Field, ID, InputType, ObjectType } from "type-graphql";
import { RELATED, type RelationHolder as Holder } from "../common/concept-properties.js";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType } from "./common.js";
import { Concept } from "./concept.js";
import { ConceptEditInput } from "./concept-edits.js";

const RelationHolder = enumType<Holder>("RelationHolder", { CONCEPT: null, ENTITY: null });

@ObjectType({ description: "A kind of link between entities, or between concepts other than the hierarchy." })
export class RelationType {
  @Field(() => String) name!: string;
  @Field(() => String, {
    description: "What the link is called from its other end. It is `name` in a symmetric relation.",
  })
  inverse!: string;
}

@ObjectType({ description: "A link to another concept, which has the inverse link." })
export class Relation {
  @Field(() => String) type!: string;
  @Field(() => Concept) concept!: Concept;
}

export const RelationConnection = connectionOf("Relation", () => Relation);

@InputType()
export class RemoveRelationTypeInput {
  @Field(() => String) graph!: string;
  @Field(() => String) name!: string;
  @Field(() => RelationHolder, { defaultValue: "CONCEPT", description: "Each has relation types of its own." })
  holder!: Holder;
}

@InputType()
export class DeclareRelationTypeInput extends RemoveRelationTypeInput {
  @Field(() => String, { nullable: true, description: "Default: the relation is symmetric." }) inverse?: string | null;
}

@ObjectType()
export class RelationTypePayload extends ChangePayload {
  @Field(() => RelationType, { nullable: true, description: "Null after a removal." }) relationType?: RelationType;
}

@InputType()
export class RelateConceptsInput extends ConceptEditInput {
  @Field(() => ID) otherId!: string;
  @Field(() => String, { defaultValue: RELATED, description: "The name or the inverse of a relation type." })
  type!: string;
}

@InputType()
export class UnrelateConceptsInput extends RelateConceptsInput {}
