import { ArgsType, Field, GraphQLISODateTime, ID, InputType, Int, ObjectType } from "type-graphql";
import { connectionOf, enumType, First20, Node, Payload } from "./common.js";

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
  @Field(() => GraphQLISODateTime) createdAt!: Date;
  @Field(() => Boolean, { description: "Whether callers with no key are its viewers." }) isPublic!: boolean;
  @Field(() => String, { nullable: true, description: "Followed by a key, it is a concept's IRI." }) baseIri?: string;
}

export const GraphConnection = connectionOf("Graph", () => Graph);

const SearchMode = enumType("SearchMode", {
  TEXT: "Labels and synonyms, by the beginnings of their words or within two typing slips; and whole keys and notations.",
  MEANING: "The 100 concepts closest to the text under the sentence encoder.",
});

@ArgsType()
export class SearchArgs extends First20 {
  @Field(() => String, { description: "At most 200 characters. Case and accents do not matter." }) text!: string;
  @Field(() => SearchMode, { defaultValue: "TEXT" }) mode!: keyof typeof SearchMode;
  @Field(() => Boolean, { defaultValue: false, description: "For `TEXT`." }) includeDeprecated!: boolean;
  @Field(() => String, { nullable: true, description: "For `TEXT`: only labels and synonyms in this language." })
  language?: string | null;
  @Field(() => ID, { nullable: true, description: "Only this concept and those below it." }) subtreeId?: string | null;
}

@InputType()
export class CreateGraphInput {
  @Field(() => String, { description: "Up to 64 letters, digits, dots, hyphens and underscores." }) key!: string;
  @Field(() => String, {
    nullable: true,
    description:
      "BCP 47 tag. Without it, the graph is English unless the file that fills it is plainly in another language.",
  })
  language?: string | null;
}

@ObjectType()
export class CreateGraphPayload extends Payload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}

@InputType()
export class DeleteGraphInput {
  @Field(() => String) graph!: string;
}

@ObjectType()
export class DeleteGraphPayload extends Payload {
  @Field(() => String, { nullable: true }) deletedKey?: string;
}
