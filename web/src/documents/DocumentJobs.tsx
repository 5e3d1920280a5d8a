import type { ReactNode } from "react";
import { commit, useAction } from "../api/actions";
import {
  DiscoverTermsDocument,
  SuggestEntitiesDocument,
  SuggestRelationsDocument,
  SuggestTagsDocument,
} from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { useLanguageModel } from "../language-model/useLanguageModel";
import { ActionButton } from "../ui/ActionButton";
import { confirmed } from "../ui/Confirmation";
import { QueueingJob } from "../ui/jobs";
import { Failure } from "../ui/states";

interface DocumentJob {
  /** The URL's parameter that keeps the job's id. */
  name: string;
  title: string;
  purpose: string;
  mutation: typeof SuggestTagsDocument;
  /** Asked first, where the job costs money. */
  question?: string;
}

const JOBS: DocumentJob[] = [
  { name: "tags", title: "Tag all", purpose: "The concepts that each is about.", mutation: SuggestTagsDocument },
  {
    name: "entities",
    title: "Find entities",
    purpose: "The people, places and organisations that the graph lacks.",
    mutation: SuggestEntitiesDocument,
  },
  {
    name: "terms",
    title: "Discover terms",
    purpose: "The terms that they use and the taxonomy lacks.",
    mutation: DiscoverTermsDocument,
  },
];

const RELATIONS: DocumentJob = {
  name: "relations",
  title: "Find relations",
  purpose: "What they say of the entities, as the language model reads it.",
  mutation: SuggestRelationsDocument,
  question:
    "Each sentence that names two entities is sent to the language model, in one request. The job can be cancelled.",
};

/** Starts the jobs that read all documents into the review queue, and follows each. */
export function DocumentJobs(): ReactNode {
  const jobs = useLanguageModel()?.isEnabled ? [...JOBS, RELATIONS] : JOBS;
  return (
    <section className="card document-jobs" aria-label="Suggestions from the documents">
      {jobs.map((job) => (
        <JobStarter key={job.name} {...job} />
      ))}
    </section>
  );
}

function JobStarter({ name, title, purpose, mutation, question }: DocumentJob): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const { run, busy, error, retry } = useAction();
  const jobId = params.get(name);

  async function start(): Promise<void> {
    if (question && !(await confirmed({ title: `${title}?`, text: question, verb: title }))) return;
    const { job } = await commit(mutation, { graph });
    changeUrl({ [name]: job?.id ?? null });
  }
  return (
    <div className="stack" role="group" aria-label={title}>
      <div>
        <ActionButton inactive={busy} onClick={() => run(start)}>
          {title}
        </ActionButton>
      </div>
      <small>{purpose}</small>
      <Failure error={error} retry={retry} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
    </div>
  );
}
