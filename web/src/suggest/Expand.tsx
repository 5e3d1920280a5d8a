import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { EntityNamesDocument, ExpandSetDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Field, Form } from "../ui/forms";
import { Page } from "../ui/Shell";
import { Empty, Pending } from "../ui/states";
import { Members } from "./Members";

const LIMIT = 30;

export function Expand(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const seeds = params.getAll("seed");
  const exclude = params.getAll("exclude");
  const conceptId = params.get("concept");
  const input = { graph, exclude, limit: LIMIT, ...(conceptId ? { conceptId } : { seeds }) };
  const isAsked = conceptId !== null || seeds.length > 0;
  const query = useQuery(ExpandSetDocument, isAsked ? { variables: { input }, fetchPolicy: "no-cache" } : skipToken);
  const { canEdit } = useAccess();

  // A set's last answer stays while an exclusion runs it again, and so do the ticks on it.
  const set = JSON.stringify([conceptId, seeds]);
  const answer = isAsked ? query.data?.expandSet : undefined;
  const [last, setLast] = useState({ set, answer });
  if (answer && (answer !== last.answer || set !== last.set)) setLast({ set, answer });
  const expansion = answer ?? (last.set === set ? last.answer : undefined);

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
          They are entities, or any words of the documents
          {canEdit && (
            <>
              {" "}
              that you <Link to={graphPath(graph, "files")}>import</Link>
            </>
          )}
          .
        </Empty>
      )}
      {expansion && (
        <Members
          key={set}
          expansion={{ ...expansion, suggestions: expansion.suggestions.filter(({ name }) => !exclude.includes(name)) }}
          isOfConcept={conceptId !== null}
          isGrowing={!answer}
          onExclude={(name) => change({ exclude: [...exclude, name] })}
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
