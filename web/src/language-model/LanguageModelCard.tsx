import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { CheckLanguageModelDocument, SetLanguageModelUseDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { WatchedJob } from "../ui/jobs";
import { Failure } from "../ui/states";
import { Trial } from "./Trial";
import { useLanguageModel } from "./useLanguageModel";

/** The admin's switch, and the graph's last check, whose job is `checkId`. */
export function LanguageModelCard({ checkId }: { checkId?: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit, isAdmin } = useAccess();
  const checking = useAction();
  const switching = useAction();
  const languageModel = useLanguageModel();
  if (!languageModel) return null;
  const { model, isEnabled } = languageModel;

  async function check(): Promise<void> {
    const { answers, cause } = await commit(CheckLanguageModelDocument, { graph });
    if (!answers) throw new Error(`The language model does not answer: ${cause ?? ""}.`);
  }
  const toggle = (): Promise<unknown> =>
    commit(SetLanguageModelUseDocument, { input: { graph, isEnabled: !isEnabled } });

  return (
    <section className="card stack" aria-label="Language model">
      <div className="row">
        <div className="grow">
          <h2>
            Language model <span className={isEnabled ? "badge good" : "badge"}>{isEnabled ? "on" : "off"}</span>
          </h2>
          <p className="muted">
            {isEnabled
              ? `Doubtful terms and items are sent to ${model}, with the concepts that it chooses among.`
              : `Nothing of this graph is sent to ${model}.`}
          </p>
        </div>
        {isAdmin && (
          <ActionButton inactive={switching.busy} onClick={() => switching.run(toggle)}>
            {isEnabled ? "Turn off" : "Turn on"}
          </ActionButton>
        )}
        {canEdit && isEnabled && (
          <ActionButton className="primary" inactive={checking.busy} onClick={() => checking.run(check)}>
            Check
          </ActionButton>
        )}
      </div>
      <Failure error={switching.error} retry={switching.retry} />
      <Failure error={checking.error} retry={checking.retry} />
      {checking.busy && <p role="status">Waiting for its reply…</p>}
      {checkId && (
        <WatchedJob key={checkId} id={checkId} title="Checking">
          {(job) =>
            job.__typename === "LanguageModelCheckJob" && (
              <>
                {job.trials.map((trial) => (
                  <Trial key={trial.work} {...trial} />
                ))}
                {job.warnings.length > 0 && <p className="notice">{job.warnings.join(" ")}</p>}
              </>
            )
          }
        </WatchedJob>
      )}
    </section>
  );
}
