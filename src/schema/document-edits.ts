import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { ChangePayload, SeenRevision } from "./change.js";
import { Document } from "./document.js";

@InputType()
export class DocumentValueInput {
  @Field(() => String, { description: "`author`, `url`, `date`, or another of `Graph.documentAttributes`." })
  name!: string;
  @Field(() => String, { nullable: true, description: "As text, whatever its type. Null removes it." }) value?:
    string | null;
}

@InputType()
export class CreateDocumentInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true, description: "By default, a hash of the text." }) key?: string | null;
  @Field(() => String, { nullable: true }) title?: string | null;
  @Field(() => String) text!: string;
  @Field(() => [ID], { nullable: true }) conceptIds?: string[] | null;
  @Field(() => [DocumentValueInput], { nullable: true }) attributes?: DocumentValueInput[] | null;
}

@InputType({ description: "A field that is left out stays as it is." })
export class UpdateDocumentInput {
  @Field(() => ID) documentId!: string;
  @Field(() => String, { nullable: true }) key?: string | null;
  @Field(() => String, { nullable: true, description: "Null removes it." }) title?: string | null;
  @Field(() => String, { nullable: true }) text?: string | null;
  @Field(() => [ID], { nullable: true, description: "All its concepts. Any other tags are removed." })
  conceptIds?: string[] | null;
  @Field(() => [DocumentValueInput], { nullable: true, description: "Those that are left out stay as they are." })
  attributes?: DocumentValueInput[] | null;
  @SeenRevision("A later change to the document or its tags gives `CONFLICT`.") seenRevision?: number | null;
}

@InputType()
export class LinkDocumentInput {
  @Field(() => ID) documentId!: string;
  @Field(() => ID) conceptId!: string;
}

@InputType()
export class UnlinkDocumentInput extends LinkDocumentInput {}

@ObjectType()
export class DocumentPayload extends ChangePayload {
  @Field(() => Document, { nullable: true }) document?: Document;
}

@InputType({ description: "Give `ids`, or `all`." })
export class DeleteDocumentsInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true }) ids?: string[] | null;
  @Field(() => Boolean, { defaultValue: false }) all!: boolean;
}

@ObjectType()
export class DeleteDocumentsPayload extends ChangePayload {
  @Field(() => Int, { nullable: true }) deletedCount?: number;
}
