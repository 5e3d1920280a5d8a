import { Field, InputType, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { Graph } from "./graph.js";

@InputType()
export class ChangeGraphLanguageInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { description: "A BCP 47 tag." }) language!: string;
}

@ObjectType()
export class ChangeGraphLanguagePayload extends ChangePayload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}
