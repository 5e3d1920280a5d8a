import { Field, ID, InputType, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { connectionOf, Node } from "./common.js";

@ObjectType({ implements: Node })
export class Concept {
  @Field(() => String, {
    description: "The user's own identifier (a code or an IRI), or one made at creation. Survives export.",
  })
  key!: string;
}

export const ConceptConnection = connectionOf("Concept", () => Concept);

@InputType()
export class CreateConceptInput {
  @Field(() => String) graph!: string;
  @Field(() => String) label!: string;
  @Field(() => String, { nullable: true }) key?: string | null;
  @Field(() => String, { nullable: true }) definition?: string | null;
  @Field(() => [ID], { nullable: true }) parentIds?: string[] | null;
}

@ObjectType()
export class CreateConceptPayload extends ChangePayload {
  @Field(() => Concept, { nullable: true }) concept?: Concept;
}
