import {
  ArgsType,
  Field,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  InterfaceType,
  ObjectType,
} from "type-graphql";
import { connectionOf, enumType, Payload } from "./common.js";
import { FileReading, ImportPreview } from "./import-preview.js";
import { MergeReport } from "./merge-report.js";

export const JobStatus = enumType("JobStatus", {
  QUEUED: null,
  RUNNING: null,
  SUCCEEDED: null,
  FAILED: null,
  CANCELLED: null,
});

const TYPE_OF_KIND: Record<string, string> = {
  IMPORT: "ImportJob",
  TRAINING: "TrainingJob",
  SUGGESTION: "SuggestionJob",
  CHECK: "LanguageModelCheckJob",
};

@InterfaceType({ resolveType: (job: { kind: string }) => TYPE_OF_KIND[job.kind] })
export abstract class Job {
  @Field(() => ID) id!: string;
  @Field(() => JobStatus) status!: string;
  @Field(() => Float, { description: "From 0 to 1." }) progress!: number;
  @Field(() => String, {
    nullable: true,
    description: "What a running job is doing, such as `encoding` or `training`.",
  })
  stage?: string;
  @Field(() => String, { nullable: true }) error?: string;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
  @Field(() => GraphQLISODateTime, { nullable: true }) endedAt?: Date;
}

export const JobConnection = connectionOf("Job", () => Job);

@ObjectType()
export class ImportWarning {
  @Field(() => Int, { nullable: true }) line?: number;
  @Field(() => String) message!: string;
}

@ObjectType({ description: "What the graph has, and an imported taxonomy does not." })
export class MissingFromFile {
  @Field(() => Int) concepts!: number;
  @Field(() => Int, {
    description: "To parents of the file's concepts. Those that a move took away are not counted.",
  })
  edges!: number;
  @Field(() => Int, { description: "Of the file's concepts." }) texts!: number;
  @Field(() => Boolean, { description: "Whether the import was asked to prune them." }) removed!: boolean;
}

@ObjectType()
export class ImportReport {
  @Field(() => MissingFromFile, { nullable: true }) missing?: MissingFromFile;
  @Field(() => Int, {
    nullable: true,
    description: "The graph's revision before the import. After a dry run, send it as the option `expectedRevision`.",
  })
  baseRevision?: number;
  @Field(() => Int) created!: number;
  @Field(() => Int) updated!: number;
  @Field(() => Int) unchanged!: number;
  @Field(() => Int, {
    nullable: true,
    description: "With `through`: the entities that have a category which is not mapped yet.",
  })
  waiting?: number;
  @Field(() => [ImportWarning]) warnings!: ImportWarning[];
  @Field(() => FileReading, { nullable: true, description: "Of a taxonomy, or of entities." }) reading?: FileReading;
  @Field(() => ImportPreview, { nullable: true, description: "Of a taxonomy's dry run." }) preview?: ImportPreview;
  @Field(() => MergeReport, { nullable: true, description: "Of a taxonomy that names its source." })
  merge?: MergeReport;
  @Field(() => String, {
    nullable: true,
    description: "A source that the import did not name, though the file has more than half of its concepts.",
  })
  likelySource?: string;
}

@ObjectType({ implements: Job })
export class ImportJob {}

@InputType()
export class CancelJobInput {
  @Field(() => ID) jobId!: string;
}

@ObjectType()
export class CancelJobPayload extends Payload {
  @Field(() => Job, { nullable: true }) job?: Job;
}

@ArgsType()
export class JobArgs {
  @Field(() => ID) jobId!: string;
}
