// The types that Apollo Federation asks of a subgraph. Their names are its own.
import { GraphQLScalarType } from "graphql";
import { createUnionType, Field, ObjectType } from "type-graphql";
import { Concept } from "./concept.js";
import { Entity } from "./entity.js";

export const Representation = new GraphQLScalarType({
  name: "_Any",
  description: "A `Concept` or an `Entity`, by its `__typename`, `graphKey` and `key`.",
});

export const FederatedEntity = createUnionType({
  name: "_Entity",
  types: () => [Concept, Entity] as const,
  resolveType: (row: object) => (row as { __typename: string }).__typename,
});

@ObjectType("_Service")
export class Service {
  @Field(() => String) sdl!: string;
}
