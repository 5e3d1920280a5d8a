import { Field, GraphQLISODateTime, InputType, ObjectType } from "type-graphql";
import { connectionOf, enumType, Payload } from "./common.js";

const Role = enumType("Role", {
  VIEWER:
    "Reads and exports the releases that have been published and not withdrawn, without their editorial and change notes.",
  READER: "Queries, model queries included, subscriptions and exports.",
  EDITOR: "Also edits, decisions, imports, training and new graphs.",
  ADMIN: "Also deletes graphs and manages keys, webhooks and public access.",
});

@ObjectType()
export class ApiKey {
  @Field(() => String, { description: "Never used twice." }) name!: string;
  @Field(() => Role) role!: string;
  @Field(() => String, { nullable: true, description: "The one graph that it is for. Null for all." }) graph?: string;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
  @Field(() => GraphQLISODateTime, { nullable: true }) revokedAt?: Date;
}

export const ApiKeyConnection = connectionOf("ApiKey", () => ApiKey);

@InputType()
export class CreateApiKeyInput {
  @Field(() => String) name!: string;
  @Field(() => Role) role!: keyof typeof Role;
  @Field(() => String, { nullable: true }) graph?: string | null;
}

@ObjectType()
export class CreateApiKeyPayload extends Payload {
  @Field(() => ApiKey, { nullable: true }) apiKey?: ApiKey;
  @Field(() => String, { nullable: true, description: "Shown only here. Send it as `Authorization: Bearer SECRET`." })
  secret?: string;
}

@InputType()
export class RevokeApiKeyInput {
  @Field(() => String) name!: string;
}

@ObjectType()
export class RevokeApiKeyPayload extends Payload {
  @Field(() => ApiKey, { nullable: true }) apiKey?: ApiKey;
}
