import { Field, GraphQLISODateTime, InputType, ObjectType } from "type-graphql";
import { Payload } from "./common.js";

@ObjectType({ description: "An address that is told when another release of a graph is published." })
export class Webhook {
  @Field(() => String) url!: string;
  @Field(() => GraphQLISODateTime, { nullable: true }) lastAttemptAt?: Date;
  @Field(() => String, { nullable: true, description: "Why the last attempt failed. Null if it did not." })
  lastError?: string;
}

@InputType()
export class CreateWebhookInput {
  @Field(() => String) graph!: string;
  @Field(() => String) url!: string;
}

@InputType()
export class DeleteWebhookInput extends CreateWebhookInput {}

@ObjectType()
export class CreateWebhookPayload extends Payload {
  @Field(() => Webhook, { nullable: true }) webhook?: Webhook;
  @Field(() => String, { nullable: true, description: "Shown only here. Each delivery is signed with it." })
  secret?: string;
}

@ObjectType()
export class DeleteWebhookPayload extends Payload {
  @Field(() => String, { nullable: true }) deletedUrl?: string;
}
