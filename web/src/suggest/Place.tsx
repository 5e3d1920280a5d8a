import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { PlaceTermsDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { Field, type Fields, Form } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Failure } from "../ui/states";
import { ProposedTree } from "./ProposedTree";
import { Ranking } from "./Ranking";

const ONE_AT_A_TIME = "A list would go to the review queue, and your key can only read. Ask for one term at a time.";

export function Place(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const [label, definition, jobId] = ["term", "definition", "job"].map((name) => params.get(name));

  const [nest, setNest] = useState(params.has("nest"));

  function submit(field: Fields): void {
    // Two columns pasted from a sheet arrive with a tab between them.
    const terms = field("terms")
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => line.split("\t"))
      .map((cells) => ({ label: cells[0], definition: cells.at(1) }));
    if (terms.length === 1 && !nest)
      return run(() =>
        Promise.resolve(
          change({ term: terms[0].label.trim(), definition: terms[0].definition ?? field("definition"), job: null }),
        ),
      );
    if (!canEdit) return run(() => Promise.reject(new Error(ONE_AT_A_TIME)));
    run(async () =>
      change({
        term: null,
        definition: null,
        job: (await commit(PlaceTermsDocument, { input: { graph, terms, nest } })).job?.id ?? null,
        nest: nest ? "true" : null,
      }),
    );
  }

  return (
    <Page
      title="Place"
      lead={`Find out whether a term is new, already there or not ours.${canEdit ? " A list goes to the review queue." : ""}`}
    >
      <Form key={label} className="card row bottom" onSubmit={submit}>
        <Field label={canEdit ? "A term, or one on each line" : "A term"}>
          <textarea
            name="terms"
            required
            rows={2}
            defaultValue={label ?? ""}
            onKeyDown={(event) => {
              if (
                event.key !== "Enter" ||
                event.shiftKey ||
                event.nativeEvent.isComposing ||
                event.currentTarget.value.includes("\n")
              )
                return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
        </Field>
        <Field label="Its definition (optional)">
          <textarea name="definition" rows={2} defaultValue={definition ?? ""} />
        </Field>
        {canEdit && (
          <label className="check">
            <input type="checkbox" checked={nest} onChange={({ target }) => setNest(target.checked)} />
            Nest the terms under each other
          </label>
        )}
        <ActionButton className="primary" inactive={busy}>
          Suggest
        </ActionButton>
      </Form>
      <Failure error={error} />
      {jobId && (
        <QueueingJob key={jobId} id={jobId}>
          {params.has("nest") && <ProposedTree jobId={jobId} />}
        </QueueingJob>
      )}
      {label && <Ranking key={`answers for ${label}`} label={label} definition={definition} />}
    </Page>
  );
}
