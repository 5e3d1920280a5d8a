import { Field, Int, ObjectType } from "type-graphql";

@ObjectType()
export class ColumnReading {
  @Field(() => Int, { description: "From 0." }) index!: number;
  @Field(() => String) header!: string;
  @Field(() => String, { description: "Such as `id`, `label`, `parent`, `level`, a SKOS property, or `ignored`." })
  role!: string;
  @Field(() => String, { nullable: true }) language?: string;
  @Field(() => Int, { nullable: true, description: "From 1, of a column that is about one level." }) level?: number;
  @Field(() => String, { nullable: true, description: "The name of the attribute or relation that it holds." })
  field?: string;
}

@ObjectType({ description: "How a taxonomy file was read. The import's options of the same names correct it." })
export class FileReading {
  @Field(() => String) format!: string;
  @Field(() => String, { nullable: true, description: "Of a text file." }) encoding?: string;
  @Field(() => String, { nullable: true, description: "Of a workbook." }) sheet?: string;
  @Field(() => [String], { nullable: true, description: "The workbook's sheets, up to 500." }) sheets?: string[];
  @Field(() => Int, { nullable: true, description: "From 1. It is 0 when a sheet has no header." }) headerRow?: number;
  @Field(() => String, { nullable: true, description: "Where a sheet's parents come from." }) hierarchy?: string;
  @Field(() => [ColumnReading], { nullable: true, description: "A sheet's first 500, with the ignored ones." })
  columns?: ColumnReading[];
}

@ObjectType()
export class ChangeExample {
  @Field(() => String) key!: string;
  @Field(() => String) label!: string;
  @Field(() => String, { description: 'For people, such as `was under "Fruit", now at the top`.' })
  description!: string;
}

@ObjectType()
export class ConceptChanges {
  @Field(() => Int) count!: number;
  @Field(() => [ChangeExample], { description: "The first ten." }) examples!: ChangeExample[];
}

@ObjectType()
export class SampledConcept {
  @Field(() => String) key!: string;
  @Field(() => String) label!: string;
  @Field(() => Int, { description: "From 0." }) depth!: number;
  @Field(() => Int, { description: "Among the file's concepts and their ancestors." }) childCount!: number;
  @Field(() => Boolean) isNew!: boolean;
}

@ObjectType({ description: "What an import would do to the concepts. One can be both changed and moved." })
export class ImportPreview {
  @Field(() => ConceptChanges) created!: ConceptChanges;
  @Field(() => ConceptChanges, { description: "In their texts, or in being deprecated." }) changed!: ConceptChanges;
  @Field(() => ConceptChanges, { description: "Those that gain or lose a parent." }) moved!: ConceptChanges;
  @Field(() => ConceptChanges) removed!: ConceptChanges;
  @Field(() => [SampledConcept], {
    description: "A sample of the file's concepts and their ancestors after the import, each followed by its children.",
  })
  tree!: SampledConcept[];
  @Field(() => Int, { description: "Of the tree that is sampled." }) rootCount!: number;
}
