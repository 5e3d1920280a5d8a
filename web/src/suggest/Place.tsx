import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { commit, useAction } from "../api/actions";
import { PlaceTermsDocument, SuggestParentsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Confidence } from "../ui/concepts";
import { Field, type Fields, Form } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";
import { Decision } from "./Decision";
import { Duplicates, Placement } from "./Placement";

export function Place(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const { run, busy, error } = useAction();
  const [label, definition, jobId] = ["term", "definition", "job"].map((name) => params.get(name));

  function submit(field: Fields): void {
    // Two columns pasted from a sheet arrive with a tab between them.
    const terms = field("terms")
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => line.split("\t"))
      .map((cells) => ({ label: cells[0], definition: cells.at(1) }));
    if (terms.length === 1)
      return change({ term: terms[0].label.trim(), definition: terms[0].definition ?? field("definition"), job: null });
    run(async () =>
      change({
        term: null,
        definition: null,
        job: (await commit(PlaceTermsDocument, { input: { graph, terms } })).job?.id ?? null,
      }),
    );
  }

  return (
    <Page title="Place" lead="Find where a new concept belongs. A list goes to the review queue.">
      <Form key={label} className="card row bottom" onSubmit={submit}>
        <Field label="A term, or one on each line">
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
        <button className="primary" disabled={busy}>
          Suggest parents
        </button>
      </Form>
      <Failure error={error} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
      {label && <Parents label={label} definition={definition} />}
    </Page>
  );
}

function Parents(term: { label: string; definition: string | null }): ReactNode {
  const graph = useGraphKey();
  const query = useQuery(SuggestParentsDocument, { variables: { input: { graph, ...term } }, fetchPolicy: "no-cache" });
  const ranking = query.data?.suggestParents;
  if (!ranking) return <Pending of={query}>Ranking parents…</Pending>;
  if (ranking.suggestions.length === 0)
    return (
      <Empty title="There is nowhere to put it">
        <Link to={graphPath(graph, "files")}>Import a taxonomy</Link> first.
      </Empty>
    );
  return (
    <>
      {!ranking.model && (
        <p className="notice">
          No model has been trained, so these are rough. <Link to={graphPath(graph, "models")}>Train one</Link>.
        </p>
      )}
      <Duplicates placement={ranking.suggestions[0]} />
      <ol className="card rows" aria-label="Suggested parents">
        {ranking.suggestions.map((placement) => (
          <li key={placement.id}>
            <Placement placement={placement} />
            <Confidence value={placement.confidence} />
            <Decision id={placement.id} about={placement.path.at(-1)?.label ?? ""} />
          </li>
        ))}
      </ol>
    </>
  );
}
