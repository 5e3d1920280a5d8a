import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { Link } from "react-router";
import { commit, useAction } from "../api/actions";
import {
  ApproveDocument,
  EntityNamesDocument,
  ExpandSetDocument,
  type ExpansionFragment,
} from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Confidence } from "../ui/concepts";
import { counted } from "../ui/format";
import { Field, Form } from "../ui/forms";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";

const LIMIT = 30;

export function Expand(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const [seeds, exclude, conceptId] = [params.getAll("seed"), params.getAll("exclude"), params.get("concept")];
  const input = { graph, exclude, limit: LIMIT, ...(conceptId ? { conceptId } : { seeds }) };
  const isAsked = conceptId !== null || seeds.length > 0;
  const query = useQuery(ExpandSetDocument, isAsked ? { variables: { input }, fetchPolicy: "no-cache" } : skipToken);
  const expansion = isAsked ? query.data?.expandSet : undefined;

  return (
    <Page title="Expand" lead="Grow a few entities into their class.">
      <div className="card stack">
        <SeedPicker key={seeds.join()} initial={seeds} onExpand={(seed) => change({ seed, concept: null })} />
        {conceptId && (
          <p className="muted">
            Growing the entities of <Link to={graphPath(graph, `browse/${conceptId}`)}>this concept</Link>.
          </p>
        )}
        {exclude.length > 0 && (
          <Chips title="Excluded" names={exclude} onChange={(names) => change({ exclude: names })} />
        )}
      </div>
      <Pending of={query}>Growing the set…</Pending>
      {!isAsked && (
        <Empty title="Start with about three seeds">
          They are entities, or names in the documents that you <Link to={graphPath(graph, "files")}>import</Link>.
        </Empty>
      )}
      {expansion && (
        <Members
          key={params.toString()}
          expansion={expansion}
          isOfConcept={conceptId !== null}
          onExclude={(names) => change({ exclude: [...exclude, ...names] })}
        />
      )}
    </Page>
  );
}

function Chips({
  title,
  names,
  onChange,
}: {
  title: string;
  names: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  return (
    <div className="row">
      <span className="muted">{title}</span>
      <ul className="chips" aria-label={title}>
        {names.map((name) => (
          <li key={name}>
            {name}
            <button
              type="button"
              aria-label={`Remove ${name}`}
              onClick={() => onChange(names.filter((other) => other !== name))}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function SeedPicker({ initial, onExpand }: { initial: string[]; onExpand: (seeds: string[]) => void }): ReactNode {
  const graph = useGraphKey();
  const [seeds, setSeeds] = useState(initial);
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed.trim());
  const matches = useQuery(EntityNamesDocument, search ? { variables: { graph, search } } : skipToken).data?.graph
    ?.entities.nodes;
  const all = [...new Set([...seeds, typed.trim()])].filter(Boolean);
  return (
    <>
      <Form className="row bottom" onSubmit={() => [setSeeds(all), setTyped("")]}>
        <Field label="Seed">
          <input
            list="entities"
            placeholder="Illinois"
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <datalist id="entities">
          {matches?.map(({ id, name }) => (
            <option key={id} value={name} />
          ))}
        </datalist>
        <button>Add</button>
        <button type="button" className="primary" disabled={all.length === 0} onClick={() => onExpand(all)}>
          Expand
        </button>
      </Form>
      {seeds.length > 0 && <Chips title="Seeds" names={seeds} onChange={setSeeds} />}
    </>
  );
}

function Members({
  expansion,
  isOfConcept,
  onExclude,
}: {
  expansion: ExpansionFragment;
  isOfConcept: boolean;
  onExclude: (names: string[]) => void;
}): ReactNode {
  const { className, negativeClassNames, seeds, suggestions } = expansion;
  const [unticked, setUnticked] = useState<string[]>([]);
  const [isCommitted, setCommitted] = useState(false);
  const { run, busy, error } = useAction();
  const ids = [...seeds, ...suggestions.filter(({ name }) => !unticked.includes(name))].map(({ id }) => id);
  if (suggestions.length === 0) return <Empty title="No more members were found" />;
  return (
    <section className="card stack" aria-label="Members">
      <div>
        <h2>{className ?? "An unnamed class"}</h2>
        {negativeClassNames.length > 0 && <p className="muted">Not: {negativeClassNames.join(", ")}</p>}
      </div>
      <Form
        className="row bottom"
        onSubmit={(field) =>
          run(() =>
            commit(ApproveDocument, { input: { ids, label: field("label") || null } }).then(() => setCommitted(true)),
          )
        }
      >
        {!isOfConcept && (
          <Field label="Concept to add them to">
            <input name="label" required defaultValue={className ?? ""} />
          </Field>
        )}
        <button type="button" disabled={unticked.length === 0} onClick={() => onExclude(unticked)}>
          Exclude the unticked and run again
        </button>
        <button className="primary" disabled={busy || isCommitted}>
          Commit {counted(ids.length, "member")}
        </button>
      </Form>
      <Failure error={error} />
      {isCommitted && (
        <p role="status" className="success">
          Committed {counted(ids.length, "member")}.
        </p>
      )}
      <ol className="rows">
        {suggestions.map(({ id, name, confidence, entity, mentions }) => (
          <li key={id}>
            <input
              type="checkbox"
              aria-label={name}
              disabled={isCommitted}
              checked={!unticked.includes(name)}
              onChange={({ target }) =>
                setUnticked(target.checked ? unticked.filter((other) => other !== name) : [...unticked, name])
              }
            />
            <span className="grow">
              {name} {!entity && <span className="badge">mined</span>}
              {mentions.nodes.map(({ before, span, after }, index) => (
                <small key={index}>
                  {before}
                  <mark>{span.text}</mark>
                  {after} ({counted(mentions.totalCount, "mention")})
                </small>
              ))}
            </span>
            <Confidence value={confidence} />
          </li>
        ))}
      </ol>
    </section>
  );
}
