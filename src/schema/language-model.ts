import { Field, Float, InputType, Int, ObjectType } from "type-graphql";
import { enumType, Payload } from "./common.js";
import { Graph } from "./graph.js";

export const Sureness = enumType("Sureness", { LOW: null, MEDIUM: null, HIGH: null });

@ObjectType({ description: "The language model that the server is set to use." })
export class LanguageModel {
  @Field(() => String) model!: string;
  @Field(() => Boolean, { description: "False once an admin has turned it off for the graph." }) isEnabled!: boolean;
}

@ObjectType({ description: "What a language model said of a suggestion that it chose or wrote." })
export class Opinion {
  @Field(() => String) model!: string;
  @Field(() => String, { nullable: true, description: "In the model's own words, which may be wrong." })
  reason?: string;
  @Field(() => Sureness, {
    nullable: true,
    description: "Of a choice. The suggestion's `confidence` already allows for how far that can be trusted.",
  })
  sureness?: string;
}

@ObjectType()
export class LanguageModelUsage {
  @Field(() => String) model!: string;
  @Field(() => Int, {
    description: "Each question is counted here before it is asked. Stored answers may settle some.",
  })
  expectedRequests!: number;
  @Field(() => Int, { description: "The budget." }) maxRequests!: number;
  @Field(() => Int) requests!: number;
  @Field(() => Int, { description: "The questions that earlier answers settled, at no cost." }) storedAnswers!: number;
  @Field(() => Float, { description: "As the server counts them. It is a whole number, but may pass 32 bits." })
  inputTokens!: number;
  @Field(() => Float) outputTokens!: number;
}

/** For the input of a job that can use the language model. */
@InputType()
export abstract class Budgeted {
  @Field(() => Int, {
    nullable: true,
    description:
      "The most requests to send to the language model, up to 1,000,000. With 0 it is not used. Default: the server's setting.",
  })
  maxRequests?: number | null;
}

@InputType()
export class SetLanguageModelUseInput {
  @Field(() => String) graph!: string;
  @Field(() => Boolean) isEnabled!: boolean;
}

@ObjectType()
export class SetLanguageModelUsePayload extends Payload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}
