import { Field, GraphQLISODateTime, InputType, Int, ObjectType } from "type-graphql";
import type { DiffKind as Kind } from "../publishing/diff.js";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType, Node, Payload } from "./common.js";
import { Graph } from "./graph.js";

@ObjectType({ implements: Node, description: "A named state of a graph's taxonomy, which never changes." })
export class Release {
  @Field(() => String, { description: "Never used twice in a graph." }) name!: string;
  @Field(() => String, { nullable: true }) notes?: string;
  @Field(() => Int, { description: "The graph's revision that it holds." }) revision!: number;
  @Field(() => Int) conceptCount!: number;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
}

export const ReleaseConnection = connectionOf("Release", () => Release);

@InputType()
export class PublishReleaseInput {
  @Field(() => String) graph!: string;
  @Field(() => String) name!: string;
}

@InputType()
export class CreateReleaseInput extends PublishReleaseInput {
  @Field(() => String, { nullable: true }) notes?: string | null;
  @Field(() => Boolean, { defaultValue: false, description: "Whether to publish it in the same change." })
  publish!: boolean;
}

@ObjectType()
export class CreateReleasePayload extends ChangePayload {
  @Field(() => Release, { nullable: true }) release?: Release;
}

@ObjectType()
export class PublishReleasePayload extends CreateReleasePayload {}

@InputType()
export class WithdrawReleaseInput extends PublishReleaseInput {}

@ObjectType()
export class WithdrawReleasePayload extends CreateReleasePayload {}

@InputType()
export class SetPublicAccessInput {
  @Field(() => String) graph!: string;
  @Field(() => Boolean) isPublic!: boolean;
}

@ObjectType()
export class SetPublicAccessPayload extends Payload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}

export const DiffKind = enumType<Kind>("DiffKind", {
  ADDED: null,
  REMOVED: null,
  MERGED: "It is deprecated, and `newKey` has taken over its name, its children and its entities.",
  DEPRECATED: null,
  REINSTATED: null,
  RENAMED: null,
  MOVED: "It gained or lost a parent.",
  TEXTS_CHANGED: null,
  ATTRIBUTES_CHANGED: null,
  RELATIONS_CHANGED: null,
  MAPPINGS_CHANGED: "Its mappings to other graphs changed. Those to IRIs are texts. A viewer gets no such entry.",
  SLUG_CHANGED: null,
  REORDERED: "The manual order of its children changed.",
});

@ObjectType({ description: "What differs between two states of a taxonomy." })
export class Diff {}

@ObjectType()
export class DiffCount {
  @Field(() => DiffKind) kind!: Kind;
  @Field(() => Int) count!: number;
}

@ObjectType({ description: "One way in which one concept differs. A concept can have several." })
export class DiffEntry {
  @Field(() => DiffKind) kind!: Kind;
  @Field(() => String, { nullable: true, description: "Null where the roots were reordered." }) key?: string;
  @Field(() => String, { nullable: true }) label?: string;
  @Field(() => String, { nullable: true, description: "The key to use from now on. Null if there is none." })
  newKey?: string;
}

export const DiffEntryConnection = connectionOf("DiffEntry", () => DiffEntry);
