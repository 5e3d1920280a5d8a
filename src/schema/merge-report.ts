import { Field, Int, ObjectType } from "type-graphql";

@ObjectType({ description: "Where a taxonomy file comes from. Its next version is merged with the graph's own edits." })
export class Source {
  @Field(() => String) name!: string;
  @Field(() => Int, { description: "In its last file." }) conceptCount!: number;
}

@ObjectType({ description: "A field of one concept that differs between the graph and its source." })
export class MergeItem {
  @Field(() => String, { description: "Names a conflict in the import's options `ours` and `theirs`." }) id!: string;
  @Field(() => String) key!: string;
  @Field(() => String) label!: string;
  @Field(() => String, {
    description: 'For people, such as "label" or "parent". It is "concept" for an addition or a deletion.',
  })
  field!: string;
  @Field(() => String, { nullable: true }) language?: string;
  @Field(() => [String], { description: "As the source last had it." }) base!: string[];
  @Field(() => [String], { description: "As the graph has it." }) ours!: string[];
  @Field(() => [String], { description: "As the source has it now." }) theirs!: string[];
  @Field(() => String, { nullable: true, description: "`ours` or `theirs`. Null for a conflict that is not decided." })
  winner?: string;
}

@ObjectType()
export class MergeItems {
  @Field(() => Int) count!: number;
}

@ObjectType({ description: "The three-way merge of an import that names its source." })
export class MergeReport {
  @Field(() => String) source!: string;
  @Field(() => MergeItems, { description: "What changed only upstream." }) applied!: MergeItems;
  @Field(() => MergeItems, { description: "What was edited only here." }) kept!: MergeItems;
  @Field(() => MergeItems, { description: "What changed on both sides." }) conflicts!: MergeItems;
  @Field(() => Int, { description: "How many conflicts must still be decided before the import can run." })
  undecided!: number;
}
