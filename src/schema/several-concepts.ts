import { Field, ID, InputType, ObjectType } from "type-graphql";
import { AttributeValueInput } from "./attribute.js";
import { ChangePayload, SeenRevision } from "./change.js";
import { ChildrenOfDeprecated, ConceptEditInput } from "./concept-edits.js";

@InputType()
class SeenConceptInput extends ConceptEditInput {}

@InputType()
export abstract class ConceptsEditInput {
  @Field(() => [SeenConceptInput], { description: "Of one graph. If one is refused, none is edited." })
  concepts!: SeenConceptInput[];
}

@InputType()
export class MoveConceptsInput extends ConceptsEditInput {
  @Field(() => ID, { nullable: true, description: "It replaces all of their parents. Null makes them roots." })
  parentId?: string | null;
}

@InputType()
export class DeprecateConceptsInput extends ConceptsEditInput {
  @Field(() => ID, { nullable: true }) replacementId?: string | null;
  @Field(() => ChildrenOfDeprecated, { nullable: true, description: "Default: `KEEP`." })
  children?: keyof typeof ChildrenOfDeprecated | null;
  @SeenRevision("A later change below one of them gives `CONFLICT`.") seenRevision?: number | null;
}

@InputType()
export class SetAttributeValuesOfConceptsInput extends ConceptsEditInput {
  @Field(() => [AttributeValueInput], { description: "Those that are left out stay as they are." })
  values!: AttributeValueInput[];
}

@ObjectType()
export class ConceptsPayload extends ChangePayload {}
