import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { commit, useAction } from "../api/actions";
import { EntityDocument, ExtractConceptsDocument, ExtractFromEntitiesDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ConceptLink, Confidence } from "../ui/concepts";
import { Field, Form } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";
import { Decision } from "./Decision";

type Stretch = { start: number; end: number };

export function Extract(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const navigate = useNavigate();
  const { run, busy, error } = useAction();
  const [entityId, jobId] = [params.get("entity"), params.get("job")];
  const stored = useQuery(EntityDocument, entityId ? { variables: { id: entityId } } : skipToken);
  const entity = entityId && stored.data?.node?.__typename === "Entity" ? stored.data.node : undefined;
  // A description can be longer than a server accepts in a URL, so it stays in the fragment.
  const typed = new URLSearchParams(useLocation().hash.slice(1));
  const [name, description] = [entity?.name ?? typed.get("name"), entity?.description ?? typed.get("description")];
  const extractAll = (): void =>
    run(async () => change({ job: (await commit(ExtractFromEntitiesDocument, { graph })).job?.id ?? null }));

  return (
    <Page
      title="Extract"
      lead="Find an entity's concepts in its description."
      actions={
        <button disabled={busy} onClick={extractAll}>
          Queue for all entities
        </button>
      }
    >
      <Failure error={error ?? stored.error} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
      <Form
        key={`${name} ${description}`}
        className="card stack"
        onSubmit={(field) =>
          void navigate({
            hash: new URLSearchParams({ name: field("name"), description: field("description") }).toString(),
          })
        }
      >
        <Field label="Name">
          <input name="name" required placeholder="Google" defaultValue={name ?? ""} />
        </Field>
        <Field label="Description">
          <textarea
            name="description"
            required
            rows={4}
            placeholder="Google is an American multinational technology company…"
            defaultValue={description ?? ""}
          />
        </Field>
        <div className="row end">
          <button className="primary">Extract concepts</button>
        </div>
      </Form>
      {name && description && <Spans name={name} description={description} />}
    </Page>
  );
}

function Spans({ name, description }: { name: string; description: string }): ReactNode {
  const query = useQuery(ExtractConceptsDocument, {
    variables: { input: { graph: useGraphKey(), name, description } },
    fetchPolicy: "no-cache",
  });
  const [pointed, point] = useState<Stretch>();
  const suggestions = query.data?.extractConcepts?.suggestions;
  if (!suggestions) return <Pending of={query}>Reading the description…</Pending>;
  if (suggestions.length === 0)
    return <Empty title="No concept was found">A description that says what the entity is works best.</Empty>;
  return (
    <section className="card stack" aria-label="Extracted concepts">
      <Highlighted text={description} spans={suggestions.map(({ span }) => span)} pointed={pointed} />
      <ol className="rows">
        {suggestions.map(({ id, span, confidence, concept, review }) => (
          <li
            key={id}
            onMouseEnter={() => point(span)}
            onFocus={() => point(span)}
            onMouseLeave={() => point(undefined)}
          >
            <span className="grow">
              {span.text}
              <small>
                {concept ? (
                  <>
                    Known as <ConceptLink concept={concept} />
                  </>
                ) : (
                  "A new concept"
                )}
              </small>
            </span>
            <Confidence value={confidence} />
            {review?.status === "APPROVED" ? (
              <span className="badge good">Approved</span>
            ) : (
              <Decision id={id} about={span.text} description={description} />
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

/** The text is cut wherever a span starts or ends. A piece is darker the more spans it is in. */
function Highlighted({ text, spans, pointed }: { text: string; spans: Stretch[]; pointed?: Stretch }): ReactNode {
  const cuts = [...new Set([0, text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return (
    <p className="passage">
      {cuts.slice(0, -1).map((from, index) => {
        const covers = (span?: Stretch): boolean => span !== undefined && span.start <= from && from < span.end;
        const [depth, piece] = [spans.filter(covers).length, text.slice(from, cuts[index + 1])];
        return depth === 0 ? (
          piece
        ) : (
          <mark key={from} data-depth={Math.min(depth, 4)} data-pointed={covers(pointed)}>
            {piece}
          </mark>
        );
      })}
    </p>
  );
}
