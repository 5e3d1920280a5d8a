import { skipToken, useQuery, useSubscription } from "@apollo/client/react";
import type { ReactNode } from "react";
import { commit, useAction } from "../api/actions";
import * as api from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { counted, percent, when } from "../ui/format";
import { isActive, JobProgress } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Failure, Pending } from "../ui/states";
import { Curve, ValidationCurve } from "./Curve";
import { DeleteVersion } from "./DeleteVersion";

/** Trainings that others start are no change to the graph, so nothing announces them. */
const POLL_MS = 5000;

interface Kind {
  kind: api.ModelKind;
  title: string;
  purpose: string;
  figures: Record<string, (version: api.VersionFragment) => string | undefined>;
}

const KINDS: Kind[] = [
  {
    kind: "PARENT_RANKER",
    title: "Placement",
    purpose: "Learns from the taxonomy's edges.",
    figures: {
      "Hit@1": ({ validation }) => validation.hit1?.toFixed(3),
      "Hit@5": ({ validation }) => validation.hit5?.toFixed(3),
      MRR: ({ validation }) => validation.mrr?.toFixed(3),
      "Calibration error": ({ validation }) => validation.calibrationError?.toFixed(3),
    },
  },
  {
    kind: "CONCEPT_EXTRACTOR",
    title: "Extraction",
    purpose: "Learns from entities' concepts, and from your decisions.",
    figures: {
      Precision: ({ validation }) => validation.precision?.toFixed(3) ?? "unknown",
      Recall: ({ validation }) => validation.recall?.toFixed(3),
      F1: ({ validation }) => validation.f1?.toFixed(3) ?? "unknown",
    },
  },
  {
    kind: "SET_EXPANDER",
    title: "Expansion",
    purpose: "Indexes the documents. Only what is new is encoded again.",
    figures: {
      Documents: ({ index }) => index?.documents.toLocaleString(),
      Mentions: ({ index }) => index?.mentions.toLocaleString(),
      Names: ({ index }) => index?.candidates.toLocaleString(),
    },
  },
];

export function Models(): ReactNode {
  const query = useQuery(api.RecentJobsDocument, {
    variables: { graph: useGraphKey() },
    fetchPolicy: "cache-and-network",
    pollInterval: POLL_MS,
  });
  const lastJob = (kind: api.ModelKind): string | undefined =>
    query.data?.graph?.jobs.nodes.find((job) => job.__typename === "TrainingJob" && job.kind === kind)?.id;
  return (
    <Page
      title="Models"
      lead="The version in use serves until a new one is stored. Figures are from held-out examples."
    >
      <Failure error={query.error} />
      {KINDS.map((kind) => (
        <Model key={kind.kind} {...kind} jobId={lastJob(kind.kind)} />
      ))}
    </Page>
  );
}

function Model({ kind, title, purpose, figures, jobId }: Kind & { jobId?: string }): ReactNode {
  const graph = useGraphKey();
  const { run, busy, error } = useAction();
  const query = useQuery(api.VersionsDocument, { variables: { graph, kind }, fetchPolicy: "cache-and-network" });
  const onComplete = (): void => void query.refetch().catch(() => undefined);
  const job = useSubscription(api.TrainingStatusDocument, jobId ? { variables: { id: jobId }, onComplete } : skipToken)
    .data?.trainingStatus;
  const versions = query.data?.graph?.models.nodes;
  const thresholds =
    versions?.find(({ active }) => active)?.thresholds.filter(({ threshold }) => threshold >= 0.5) ?? [];

  return (
    <section className="card stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted">{purpose}</p>
        </div>
        <button
          className="primary"
          disabled={busy || (job && isActive(job))}
          onClick={() => run(() => commit(api.TrainModelDocument, { graph, kind }))}
        >
          Train
        </button>
      </div>
      <Failure error={error} />
      {job && <JobProgress job={job} title="Training" />}
      {job?.epochs[0] && (
        <div className="columns">
          <Curve title="Loss" values={job.epochs.map(({ loss }) => loss)} />
          <ValidationCurve epochs={job.epochs} />
        </div>
      )}
      <Pending of={query} />
      {versions?.length === 0 && <p className="muted">Not trained yet. Pretrained weights answer alone.</p>}
      {versions?.[0] && (
        <table>
          <thead>
            <tr>
              {["Version", "Trained", ...Object.keys(figures), "Since then", "Status"].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {versions.map((version) => (
              <tr key={version.id}>
                <td>{version.version}</td>
                <td>{when(version.createdAt)}</td>
                {Object.entries(figures).map(([name, read]) => (
                  <td key={name}>{read(version)}</td>
                ))}
                <td>{counted(version.drift.changes, "change")}</td>
                <td>
                  {version.active ? (
                    <span className="badge good">In use</span>
                  ) : (
                    <button onClick={() => run(() => commit(api.ActivateModelDocument, { id: version.id }))}>
                      Use this
                    </button>
                  )}
                  <DeleteVersion version={version} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {versions?.some(({ validation }) => validation.recall != null && validation.precision == null) && (
        <p className="muted">
          Precision and F1 are unknown where no held-out span was rejected, since none could count as wrong. Reject the
          wrong suggestions, and train again.
        </p>
      )}
      {thresholds.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Approving from a confidence of</th>
              {thresholds.map(({ threshold }) => (
                <th key={threshold}>{percent(threshold)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr>
              <th scope="row">Share that is right</th>
              {thresholds.map(({ threshold, precision }) => (
                <td key={threshold}>{percent(precision)}</td>
              ))}
            </tr>
            <tr>
              <th scope="row">Share of terms</th>
              {thresholds.map(({ threshold, coverage }) => (
                <td key={threshold}>{percent(coverage)}</td>
              ))}
            </tr>
          </tbody>
        </table>
      )}
    </section>
  );
}
