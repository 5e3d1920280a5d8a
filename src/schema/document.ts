import { Field, ObjectType } from "type-graphql";
import { connectionOf, Node } from "./common.js";

@ObjectType({ implements: Node, description: "A text of the graph's corpus." })
export class Document {
  @Field(() => String, { description: "Its id in the file, or else a hash of its text." }) key!: string;
  @Field(() => String, { nullable: true }) title?: string;
}

export const DocumentConnection = connectionOf("Document", () => Document);
