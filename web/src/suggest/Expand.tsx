import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { EntityNamesDocument, ExpandSetDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Field, Form } from "../ui/forms";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/states";
import { Members } from "./Members";

const CANDIDATE_COUNT = 30;

export function Expand(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const seeds = params.getAll("seed");
  const exclude = params.getAll("exclude");
  const conceptId = params.get("concept");
  const input = { graph, exclude, limit: CANDIDATE_COUNT, ...(conceptId ? { conceptId } : { seeds }) };
  const isAsked = conceptId !== null || seeds.length > 0;
  const query = useQuery(ExpandSetDocument, isAsked ? { variables: { input }, fetchPolicy: "no-cache" } : skipToken);
  const { canEdit } = useAccess();

  // A set's last answer stays while an exclusion runs it again, and so do the ticks on it.
  const questionKey = JSON.stringify([conceptId, seeds]);
  const answer = isAsked ? query.data?.expandSet : undefined;
  const [last, setLast] = useState({ questionKey, answer });
  if (answer && (answer !== last.answer || questionKey !== last.questionKey)) setLast({ questionKey, answer });
  const expansion = answer ?? (last.questionKey === questionKey ? last.answer : undefined);

  return (
    <Page title="Expand" lead="Grow a few entities into their class.">
      <div className="card stack">
        <SeedPicker key={seeds.join()} initial={seeds} onExpand={(seed) => changeUrl({ seed, concept: null })} />
        {conceptId && (
          <p className="muted">
            Growing the entities of <Link to={graphPath(graph, `browse/${conceptId}`)}>this concept</Link>.
          </p>
        )}
        {exclude.length > 0 && (
          <Chips title="Excluded" names={exclude} onChange={(names) => changeUrl({ exclude: names })} />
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
          key={questionKey}
          expansion={expansion}
          excluded={exclude}
          isOfConcept={conceptId !== null}
          isGrowing={!answer}
          onExclude={(name) => changeUrl({ exclude: [...exclude, name] })}
        />
      )}
    </Page>
  );
}

interface ChipsProps {
  title: string;
  names: string[];
  onChange: (names: string[]) => void;
}

/** Names, each with a button that removes it. */
function Chips({ title, names, onChange }: ChipsProps): ReactNode {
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
  const query = useQuery(EntityNamesDocument, search ? { variables: { graph, search } } : skipToken);
  const matches = query.data?.graph?.entities.nodes;
  const withTyped = [...new Set([...seeds, typed.trim()])].filter(Boolean);
  function addTyped(): void {
    setSeeds(withTyped);
    setTyped("");
  }
  return (
    <>
      <Form className="row bottom" onSubmit={addTyped}>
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
        <button type="button" className="primary" disabled={withTyped.length === 0} onClick={() => onExpand(withTyped)}>
          Expand
        </button>
      </Form>
      {seeds.length > 0 && <Chips title="Seeds" names={seeds} onChange={setSeeds} />}
    </>
  );
}
