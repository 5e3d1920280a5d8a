import { Field, ID, InputType, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType, Node } from "./common.js";

export const EdgeOrigin = enumType("EdgeOrigin", {
  IMPORTED: null,
  EDITED: null,
  SUGGESTED: "Proposed by a model, and approved.",
});

@ObjectType({ implements: Node, description: "An is-a link. The edges of a graph never form a cycle." })
export class Edge {
  @Field(() => EdgeOrigin) origin!: string;
}

export const EdgeConnection = connectionOf("Edge", () => Edge);

@InputType()
export class AddEdgeInput {
  @Field(() => ID) parentId!: string;
  @Field(() => ID) childId!: string;
}

@InputType()
export class RemoveEdgeInput extends AddEdgeInput {}

@ObjectType()
export class AddEdgePayload extends ChangePayload {
  @Field(() => Edge, { nullable: true }) edge?: Edge;
}
