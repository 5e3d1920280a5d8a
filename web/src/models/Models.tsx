import { skipToken, useQuery, useSubscription } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import * as api from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { LanguageModelCard } from "../language-model/LanguageModelCard";
import { ActionButton } from "../ui/ActionButton";
import { counted, dateAndTime } from "../ui/format";
import { isActive, JobProgress } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Failure, Pending, QueryFailure } from "../ui/states";
import { Curve, ValidationCurve } from "./Curve";
import { DeleteVersion } from "./DeleteVersion";
import { Figures, Thresholds } from "./Figures";
import { MODEL_KINDS, type ModelDescription } from "./kinds";

/** Starting a training or choosing a version is no change to the graph, so the page must ask what others have done. */
const POLL_MS = 5000;

export function Models(): ReactNode {
  const query = useQuery(api.RecentJobsDocument, {
    variables: { graph: useGraphKey() },
    fetchPolicy: "cache-and-network",
    pollInterval: POLL_MS,
  });
  const jobs = query.data?.graph?.jobs.nodes ?? [];
  const latestJobId = (kind: api.ModelKind): string | undefined =>
    jobs.find((job) => job.__typename === "TrainingJob" && job.kind === kind)?.id;
  return (
    <Page title="Models" lead="The version in use serves until a new one is stored.">
      <QueryFailure of={query} />
      {MODEL_KINDS.map((kind) => (
        <Model key={kind.kind} {...kind} jobId={latestJobId(kind.kind)} />
      ))}
      <LanguageModelCard checkId={jobs.find((job) => job.__typename === "LanguageModelCheckJob")?.id} />
    </Page>
  );
}

function Model({
  kind,
  title,
  purpose,
  subjects = "Terms",
  caveat,
  figures,
  jobId,
}: ModelDescription & { jobId?: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const query = useQuery(api.VersionsDocument, { variables: { graph, kind }, fetchPolicy: "cache-and-network" });
  // It updates the versions in the cache, without the cost of their figures.
  useQuery(api.VersionInUseDocument, { variables: { graph, kind }, pollInterval: POLL_MS });
  const onComplete = (): void => void query.refetch().catch(() => undefined);
  const training = useSubscription(
    api.TrainingStatusDocument,
    jobId ? { variables: { id: jobId }, onComplete } : skipToken,
  );
  const job = training.data?.trainingStatus;
  const versions = query.data?.graph?.models.nodes;
  const inUse = versions?.find(({ active }) => active);

  return (
    <section className="card stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted">{purpose}</p>
        </div>
        {canEdit && (
          <ActionButton
            className="primary"
            inactive={busy || (job && isActive(job))}
            onClick={() => run(() => commit(api.TrainModelDocument, { graph, kind }))}
          >
            Train
          </ActionButton>
        )}
      </div>
      <Failure error={error} retry={retry} />
      {job && <JobProgress job={job} title="Training" />}
      {job?.epochs[0] && (
        <div className="columns">
          <Curve title="Loss, or error in training (lower is better)" values={job.epochs.map(({ loss }) => loss)} />
          <ValidationCurve epochs={job.epochs} />
        </div>
      )}
      <Pending of={query} />
      {versions?.length === 0 && <p className="muted">Not trained yet. Pretrained weights answer alone.</p>}
      {!inUse && versions?.some(({ outdated }) => outdated) && (
        <p className="muted">
          This release cannot read an outdated version. Pretrained weights answer alone until a training ends.
        </p>
      )}
      {inUse?.chosen && (
        <p className="muted">
          Version {inUse.version} was chosen, so it stays in use after an import. Train to follow imports again.
        </p>
      )}
      {inUse && caveat && <p>{caveat}</p>}
      {inUse && <Figures figures={figures} version={inUse} />}
      {versions?.[0] && (
        <div className="versions" role="group" aria-label="Versions" tabIndex={0}>
          <table>
            <thead>
              <tr>
                {["Version", "Trained", ...figures.map(({ name }) => name), "Since then", "Status"].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {versions.map((version) => (
                <tr key={version.id}>
                  <td>{version.version}</td>
                  <td>{dateAndTime(version.createdAt)}</td>
                  {figures.map(({ name, read }) => (
                    <td key={name}>{read(version)}</td>
                  ))}
                  <td>{counted(version.drift.changes, "change")}</td>
                  <td>
                    {version.outdated && <span className="badge">Outdated</span>}
                    {version.active ? (
                      <span className="badge good">In use</span>
                    ) : (
                      canEdit && (
                        <button onClick={() => run(() => commit(api.ActivateModelDocument, { id: version.id }))}>
                          {version.outdated ? "Train again" : "Use this"}
                        </button>
                      )
                    )}
                    <DeleteVersion version={version} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {versions?.some(({ validation }) => validation.recall != null && validation.precision == null) && (
        <p className="muted">
          How often it is right is unknown until some of its suggestions have been rejected, since none can count as
          wrong before that. Reject the wrong ones, and train again.
        </p>
      )}
      {inUse && !caveat && <Thresholds version={inUse} subjects={subjects} />}
    </section>
  );
}
