import { ArgsType, Field, ID, Int, ObjectType } from "type-graphql";
import type { LinkKind as Kind } from "../common/concept-properties.js";
import { enumType, Node } from "./common.js";

export const MAX_STEPS = 4;
export const MAX_LINKS = 500;

export const LinkKind = enumType<Kind>("LinkKind", {
  PARENT: "From a concept to its parent.",
  CONCEPT_RELATION: "Between two concepts.",
  MEMBERSHIP: "From an entity to one of its concepts.",
  ENTITY_RELATION: "Between two entities.",
});

@ArgsType()
export class NeighbourhoodArgs {
  @Field(() => Int, { defaultValue: 1, description: `How many steps to go, up to ${MAX_STEPS}.` }) depth!: number;
  @Field(() => Int, {
    defaultValue: 50,
    description: `The most links, up to ${MAX_LINKS}. The nearest come first, and the kinds take turns.`,
  })
  limit!: number;
  @Field(() => [LinkKind], {
    nullable: true,
    description: "The links to follow. Default: all, but for a viewer only those between concepts.",
  })
  kinds?: Kind[] | null;
}

@ObjectType({ description: "It joins two of its neighbourhood's nodes, and reads: from, type, to." })
export class NeighbourLink {
  @Field(() => LinkKind) kind!: Kind;
  @Field(() => ID) fromId!: string;
  @Field(() => String, { description: "The name of a relation type, or else `child of` or `instance of`." })
  type!: string;
  @Field(() => ID) toId!: string;
  @Field(() => String, { description: "What it is called from its other end. It is `type` in a symmetric relation." })
  inverse!: string;
}

@ObjectType({ description: "The part of a graph around one concept or entity." })
export class Neighbourhood {
  @Field(() => [Node], { description: "Concepts and entities: the centre first, and then by distance." })
  nodes!: object[];
  @Field(() => [NeighbourLink]) links!: NeighbourLink[];
  @Field(() => Boolean, { description: "Whether `limit` left out a link that is within `depth`." })
  isCutShort!: boolean;
}
