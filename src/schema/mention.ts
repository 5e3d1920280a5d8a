import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { ChangePayload, SeenRevision } from "./change.js";
import { connectionOf } from "./common.js";
import { Document } from "./document.js";
import { Passage } from "./entity-relation.js";

@ObjectType({ description: "Some words of a document that name a concept or an entity." })
export class Mention extends Passage {}

export const MentionConnection = connectionOf("Mention", () => Mention);

@InputType({ description: "A stretch of a document's text, in UTF-16 code units." })
export class ResetMentionInput {
  @Field(() => ID) documentId!: string;
  @Field(() => Int) start!: number;
  @Field(() => Int) end!: number;
  @SeenRevision("A later change to the document, or correction of these words, gives `CONFLICT`.")
  seenRevision?: number | null;
}

@InputType({ description: "Give `conceptId` or `entityId`. With neither, these words name nothing." })
export class SetMentionInput extends ResetMentionInput {
  @Field(() => ID, { nullable: true }) conceptId?: string | null;
  @Field(() => ID, { nullable: true }) entityId?: string | null;
}

@ObjectType()
export class MentionPayload extends ChangePayload {
  @Field(() => Document, { nullable: true }) document?: Document;
}
