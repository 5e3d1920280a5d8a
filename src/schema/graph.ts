import { Field, InputType, Int, ObjectType } from "type-graphql";
import { Node, Payload } from "./common.js";

@ObjectType({ implements: Node })
export class Graph {
  @Field(() => String) key!: string;
  @Field(() => String, {
    description: "BCP 47 tag. Chooses the default models, the default labels and the sort order.",
  })
  language!: string;
  @Field(() => Int, { description: "Rises with every committed change." }) revision!: number;
  @Field(() => Int) conceptCount!: number;
  @Field(() => Int) edgeCount!: number;
}

@InputType()
export class CreateGraphInput {
  @Field(() => String, { description: "Up to 64 letters, digits, dots, hyphens and underscores." }) key!: string;
  @Field(() => String, { defaultValue: "en" }) language!: string;
}

@ObjectType()
export class CreateGraphPayload extends Payload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}
