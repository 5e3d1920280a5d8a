import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root, Subscription } from "type-graphql";
import { globalId, parseGlobalId, rowId } from "../common/global-id.js";
import { Refusal } from "../common/refusal.js";
import type { JobKind, Job as Row } from "../db/database.js";
import type { ImportOptions } from "../files/import-options.js";
import { type ImportOutput, removedCount } from "../files/imports.js";
import { SuggestionJob } from "../schema/bulk.js";
import { FileReading } from "../schema/import-preview.js";
import { CancelJobInput, CancelJobPayload, ImportJob, ImportReport, Job, JobArgs } from "../schema/job.js";
import { TrainingJob } from "../schema/training.js";
import type { Context } from "./request/context.js";
import { Input, type MutationPayload, payload } from "./request/payload.js";
import { stream } from "./request/stream.js";

type Subscribe = (request: { args: JobArgs; context: Context }) => Promise<AsyncIterableIterator<Row>>;

function watchJob(kind?: JobKind): Subscribe {
  return async ({ args, context }) => {
    const job = await context.load.job(rowId("Job", args.jobId, "jobId"));
    if (!job) throw new Refusal("NOT_FOUND", "There is no such job.", ["jobId"]);
    if (kind && job.kind !== kind)
      throw new Refusal("INVALID", "That job is not a training. Use jobStatus.", ["jobId"]);
    return stream((signal) => context.jobs.watch(job.id, signal));
  };
}

@Resolver(() => Job)
export class JobResolver {
  @Query(() => Job, { nullable: true })
  job(@Arg("id", () => ID) id: string, @Ctx() { load }: Context): Promise<Row | null> {
    const parsed = parseGlobalId(id);
    return load.job(parsed?.type === "Job" ? parsed.id : null);
  }

  @FieldResolver(() => ID)
  id(@Root() job: Row): string {
    return globalId("Job", job.id);
  }

  @Mutation(() => CancelJobPayload, { description: "Stops a queued or running job. Nothing of it is stored." })
  cancelJob(@Input(CancelJobInput) input: CancelJobInput, @Ctx() { jobs }: Context): Promise<MutationPayload> {
    return payload(async () => ({ job: await jobs.cancel(rowId("Job", input.jobId, "jobId")) }));
  }

  @Subscription(() => TrainingJob, {
    description: "Sends the current state first, then each change, and completes when the job ends.",
    subscribe: watchJob("TRAINING"),
  })
  trainingStatus(@Root() job: Row, @Args(() => JobArgs) _: JobArgs): Row {
    return job;
  }

  @Subscription(() => Job, {
    description: "The same as `trainingStatus`, for a job of any kind.",
    subscribe: watchJob(),
  })
  jobStatus(@Root() job: Row, @Args(() => JobArgs) _: JobArgs): Row {
    return job;
  }
}

@Resolver(() => ImportReport)
export class ImportReportResolver {
  @FieldResolver(() => Int, {
    description: "The concepts, entities or mappings that it took away. `missing` also counts edges and texts.",
  })
  removed(@Root() report: NonNullable<ImportOutput["report"]>): number {
    return removedCount(report);
  }
}

@Resolver(() => ImportJob)
export class ImportJobResolver {
  @FieldResolver(() => ImportReport, { nullable: true })
  report(@Root() job: Row): ImportOutput["report"] {
    return (job.output as ImportOutput).report;
  }

  @FieldResolver(() => FileReading, {
    nullable: true,
    description: "Of a taxonomy file that was refused: how it was being read, as far as that was decided.",
  })
  refusedReading(@Root() job: Row): ImportOutput["refusedReading"] {
    return (job.output as ImportOutput).refusedReading;
  }

  @FieldResolver(() => TrainingJob, {
    nullable: true,
    description:
      "The training that follows. Null if it was declined, nothing changed, or there is too little to train on.",
  })
  trainingJob(@Root() job: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return load.job((job.output as ImportOutput).trainingJobId);
  }

  @FieldResolver(() => TrainingJob, {
    nullable: true,
    description: "For entities in a graph that has edges: the training of the classifier, which also follows.",
  })
  classifierJob(@Root() job: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return load.job((job.output as ImportOutput).classifierJobId);
  }

  @FieldResolver(() => TrainingJob, {
    nullable: true,
    description:
      "For documents, if enough of the graph's have concepts: the training of the tagger, which also follows.",
  })
  taggerJob(@Root() job: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return load.job((job.output as ImportOutput).taggerJobId);
  }

  @FieldResolver(() => SuggestionJob, {
    nullable: true,
    description:
      "For a list of terms: the job that places them. With `through`: the job, in that graph, that maps the waiting categories.",
  })
  suggestionJob(@Root() job: Row, @Ctx() context: Context): Promise<Row | null> {
    const isHidden = (job.input as ImportOptions).through && !this.through(job, context);
    return context.load.job(isHidden ? null : (job.output as ImportOutput).suggestionJobId);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "The supplier's graph that the entities are filed through, if the caller may read it.",
  })
  through(@Root() job: Row, @Ctx() { principal }: Context): string | undefined {
    return principal?.graph == null ? (job.input as ImportOptions).through : undefined;
  }

  @FieldResolver(() => String)
  filename(@Root() job: Row): string {
    return (job.input as ImportOptions).filename;
  }

  @FieldResolver(() => Boolean)
  dryRun(@Root() job: Row): boolean {
    return (job.input as ImportOptions).dryRun;
  }
}
