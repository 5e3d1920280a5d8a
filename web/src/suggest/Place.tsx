import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { PlaceTermsDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { AskLanguageModel } from "../language-model/AskLanguageModel";
import { ActionButton } from "../ui/ActionButton";
import { Field, Form, type ReadField } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Failure } from "../ui/states";
import { ProposedTree } from "./ProposedTree";
import { Ranking } from "./Ranking";
import { WaitingTrees } from "./WaitingTrees";

const ONE_AT_A_TIME = "A list would go to the review queue, and your key can only read. Ask for one term at a time.";

/** A term on each line. Columns pasted from a sheet arrive with tabs between them: the term, its definition and its own path. */
function termsOf(text: string): { label: string; definition?: string; path?: string }[] {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.split("\t"))
    .map((cells) => ({ label: cells[0], definition: cells.at(1), path: cells.at(2) }));
}

/** With Shift, or in a box that holds a list already, Enter starts a new line as usual. */
function submitOneLineOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  if (event.currentTarget.value.includes("\n")) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function Place(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const label = params.get("term");
  const definition = params.get("definition");
  const path = params.get("path");
  const jobId = params.get("job");
  const [nest, setNest] = useState(params.has("nest"));
  const [judge, setJudge] = useState(false);

  /** One term is answered at once. A list goes to a job, which fills the review queue. */
  async function place(field: ReadField): Promise<void> {
    const terms = termsOf(field("terms"));
    if (terms.length === 1 && !nest) {
      const [term] = terms;
      changeUrl({
        term: term.label.trim(),
        definition: term.definition ?? field("definition"),
        path: term.path ?? field("path"),
        job: null,
      });
      return;
    }
    if (!canEdit) throw new Error(ONE_AT_A_TIME);
    const { job } = await commit(PlaceTermsDocument, { input: { graph, terms, nest } });
    changeUrl({ term: null, definition: null, path: null, job: job?.id ?? null, nest: nest ? "true" : null });
  }

  return (
    <Page
      title="Place"
      lead={`Find out whether a term is new, already there or not ours.${canEdit ? " A list goes to the review queue." : ""}`}
    >
      <Form key={label} className="card row bottom" onSubmit={(field) => run(() => place(field))}>
        <Field label={canEdit ? "A term, or one on each line" : "A term"}>
          <textarea name="terms" required rows={2} defaultValue={label ?? ""} onKeyDown={submitOneLineOnEnter} />
        </Field>
        <Field label="Its definition (optional)">
          <textarea name="definition" rows={2} defaultValue={definition ?? ""} />
        </Field>
        <Field label="Where it comes from (optional)">
          <input name="path" placeholder="Home > Kitchen" defaultValue={path ?? ""} />
        </Field>
        {canEdit && (
          <label className="check">
            <input type="checkbox" checked={nest} onChange={({ target }) => setNest(target.checked)} />
            Nest the terms under each other
          </label>
        )}
        <AskLanguageModel checked={judge} onChange={setJudge} hint="A list always does." />
        <ActionButton className="primary" inactive={busy}>
          Suggest
        </ActionButton>
      </Form>
      <Failure error={error} />
      {!jobId && !label && <WaitingTrees />}
      {jobId && (
        <QueueingJob key={jobId} id={jobId}>
          {params.has("nest") && <ProposedTree jobId={jobId} />}
        </QueueingJob>
      )}
      {label && (
        <Ranking key={`answers for ${label}`} label={label} definition={definition} path={path} judge={judge} />
      )}
    </Page>
  );
}
