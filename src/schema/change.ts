import { Field, GraphQLISODateTime, Int, ObjectType } from "type-graphql";
import { Node, Payload } from "./common.js";

@ObjectType({ implements: Node, description: "One committed transaction on a graph: the unit of history and of undo." })
export class Change {
  @Field(() => Int) revision!: number;
  @Field(() => String) summary!: string;
  @Field(() => String, { nullable: true, description: "Who made it, if they said so." }) actor?: string;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
}

@ObjectType()
export abstract class ChangePayload extends Payload {
  @Field(() => Change, { nullable: true, description: "Null when nothing changed, as on a retry." }) change?: Change;
}
