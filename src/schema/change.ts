import { ArgsType, Field, GraphQLISODateTime, ID, InputType, Int, ObjectType } from "type-graphql";
import { connectionOf, enumType, Node, Payload } from "./common.js";

const ChangeKind = enumType("ChangeKind", {
  IMPORT: null,
  EDIT: null,
  SUGGEST: "A job filled the review queue.",
  APPROVE: null,
  REJECT: null,
  REOPEN: null,
  UNDO: null,
  RELEASE: null,
  PUBLISH: null,
  WITHDRAW: null,
});

@ObjectType({ implements: Node, description: "One committed transaction on a graph: the unit of history and of undo." })
export class Change {
  @Field(() => Int) revision!: number;
  @Field(() => ChangeKind) kind!: string;
  @Field(() => String) summary!: string;
  @Field(() => String, { nullable: true, description: "Who the client said it was, or else its key's name." })
  actor?: string;
  @Field(() => String, { nullable: true, description: "The name of the API key that made it." }) apiKey?: string;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
}

@ObjectType()
export abstract class ChangePayload extends Payload {
  @Field(() => Change, { nullable: true, description: "Null when nothing changed, as on a retry." }) change?: Change;
}

export const ChangeConnection = connectionOf("Change", () => Change);

@InputType()
export class UndoChangeInput {
  @Field(() => ID) changeId!: string;
}

@ObjectType()
export class UndoChangePayload extends ChangePayload {
  @Field(() => Change, {
    nullable: true,
    description: "After a `CONFLICT`, the later change that must be undone first.",
  })
  blockingChange?: Change;
}

@ArgsType()
export class GraphChangesArgs {
  @Field(() => String) graph!: string;
  @Field(() => Int, { nullable: true, description: "To resume: the last revision seen. Default: the current one." })
  afterRevision?: number | null;
}

/** The input field by which a write names what its author saw. `effect` says what it guards against. */
export function SeenRevision(effect: string): ReturnType<typeof Field> {
  return Field(() => Int, { nullable: true, description: `\`Graph.revision\`, as you read it. ${effect}` });
}
