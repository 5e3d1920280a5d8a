import "reflect-metadata";
import { ArgsType, type ClassType, Field, ID, Int, InterfaceType, ObjectType, registerEnumType } from "type-graphql";

/** Registers a GraphQL enum whose values are their own names. The argument maps each to its description. */
export function enumType<Value extends string>(
  name: string,
  values: Record<Value, string | null>,
): Record<Value, Value> {
  const entries = Object.entries<string | null>(values);
  const type = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(
    entries.map(([value, description]) => [value, { description: description ?? undefined }]),
  );
  registerEnumType(type, { name, valuesConfig });
  return type as Record<Value, Value>;
}

@InterfaceType({ resolveType: (node: { __typename: string }) => node.__typename })
export abstract class Node {
  @Field(() => ID) id!: string;
}

export const UserErrorCode = enumType("UserErrorCode", {
  INVALID: null,
  NOT_FOUND: null,
  DUPLICATE: null,
  CYCLE: null,
  CONFLICT: "Somebody else's write, or a job's end, came first.",
  STALE: "The graph has changed so that the suggestion no longer fits it.",
  MODEL_UNAVAILABLE: "It needs a model that is not set, is turned off, or cannot be loaded.",
});

@ObjectType()
export class UserError {
  @Field(() => UserErrorCode) code!: string;
  @Field(() => String) message!: string;
  @Field(() => [String], { nullable: true, description: "Path to the input field at fault, list positions included." })
  field?: string[];
}

@ObjectType()
export abstract class Payload {
  @Field(() => [UserError]) userErrors!: UserError[];
}

@ObjectType()
export class PageInfo {
  @Field(() => Boolean) hasNextPage!: boolean;
  @Field(() => Boolean) hasPreviousPage!: boolean;
  @Field(() => String, { nullable: true }) startCursor?: string;
  @Field(() => String, { nullable: true }) endCursor?: string;
}

export interface PageArgs {
  first: number;
  after?: string | null;
}

function pageArgs(defaultValue: number): ClassType<PageArgs> {
  @ArgsType()
  class Args {
    @Field(() => Int, { defaultValue }) first!: number;
    @Field(() => String, { nullable: true }) after?: string | null;
  }
  return Args;
}

// The paging arguments of a connection, by the default of `first`.
export const First10 = pageArgs(10);
export const First20 = pageArgs(20);
export const First50 = pageArgs(50);

/** The Relay connection of a type. Its edges also have the fields of `EdgeFields`. */
export function connectionOf(
  name: string,
  type: () => abstract new () => object,
  EdgeFields: ClassType = Object,
): ClassType {
  @ObjectType(`${name}ConnectionEdge`)
  class ConnectionEdge extends EdgeFields {
    @Field(() => String) cursor!: string;
    @Field(type) node!: unknown;
  }
  @ObjectType(`${name}Connection`)
  class Connection {
    @Field(() => [type()]) nodes!: unknown[];
    @Field(() => [ConnectionEdge]) edges!: ConnectionEdge[];
    @Field(() => PageInfo) pageInfo!: PageInfo;
    @Field(() => Int) totalCount!: number;
  }
  return Connection;
}
