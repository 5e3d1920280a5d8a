import { Field, Float, InputType, Int, ObjectType } from "type-graphql";
import { enumType, Payload } from "./common.js";
import { Graph } from "./graph.js";
import { Job } from "./job.js";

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

const JudgedWork = enumType("JudgedWork", {
  PLACE: "Placing terms.",
  FILE: "Filing items.",
  AUDIT: "Auditing edges.",
  NEST: "Nesting terms under each other.",
});

@ObjectType({ description: "The language model's answers of one sureness, in the trial and in people's decisions." })
export class SurenessRecord {
  @Field(() => Sureness) sureness!: string;
  @Field(() => Int) count!: number;
  @Field(() => Int) right!: number;
  @Field(() => Float, { description: "From 0 to 1: how much such an answer counts against the local model's." })
  weight!: number;
}

@ObjectType({ description: "How the language model did on questions whose answers the graph holds." })
export class LanguageModelTrial {
  @Field(() => JudgedWork) work!: string;
  @Field(() => Int) questions!: number;
  @Field(() => Int, { description: "The questions that got a usable reply." }) answered!: number;
  @Field(() => Int) right!: number;
  @Field(() => Int, { description: "How many of the answered questions the local model gets right alone." })
  localRight!: number;
  @Field(() => Int, { description: "People's decisions on its earlier answers, which count towards the weights." })
  decisions!: number;
  @Field(() => [SurenessRecord]) bySureness!: SurenessRecord[];
  @Field(() => Float) inputTokens!: number;
  @Field(() => Float) outputTokens!: number;
}

@ObjectType({ implements: Job, description: "Holds the language model's trials on a graph again." })
export class LanguageModelCheckJob {}

@InputType()
export class CheckLanguageModelInput {
  @Field(() => String, { nullable: true, description: "Without it, this only says whether the model answers." })
  graph?: string | null;
}

@ObjectType()
export class CheckLanguageModelPayload extends Payload {
  @Field(() => String, { nullable: true }) model?: string;
  @Field(() => Boolean, { nullable: true }) answers?: boolean;
  @Field(() => String, { nullable: true, description: "Why it does not answer." }) cause?: string;
  @Field(() => LanguageModelCheckJob, { nullable: true, description: "If it answers, and a graph was named." })
  job?: LanguageModelCheckJob;
}
