import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { Link } from "react-router";
import { type NamedFragment, SearchDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { percent } from "./format";
import { Field } from "./forms";
import { Failure } from "./states";

export function ConceptLink({ concept }: { concept: NamedFragment }): ReactNode {
  return <Link to={graphPath(useGraphKey(), `browse/${concept.id}`)}>{concept.label}</Link>;
}

export function Breadcrumbs({ path }: { path: NamedFragment[] }): ReactNode {
  return (
    <ol className="crumbs">
      {path.map((concept) => (
        <li key={concept.id}>
          <ConceptLink concept={concept} />
        </li>
      ))}
    </ol>
  );
}

export function pathText(path: NamedFragment[]): string {
  return path.map(({ label }) => label).join(" › ");
}

export function Confidence({ value }: { value: number }): ReactNode {
  return (
    <span className="confidence">
      <span className="bar">
        <span style={{ width: percent(value) }} />
      </span>
      {percent(value)}
    </span>
  );
}

/** A search whose matches are the radio buttons of the form field `name`. The first is chosen until another is. */
export function ConceptPicker({
  name,
  label,
  offered = [],
}: {
  name: string;
  label: string;
  offered?: NamedFragment[][];
}): ReactNode {
  const graph = useGraphKey();
  const [typed, setTyped] = useState("");
  const text = useDeferredValue(typed.trim());
  const { data, error } = useQuery(
    SearchDocument,
    text ? { variables: { graph, text }, fetchPolicy: "network-only" } : skipToken,
  );
  const paths = text ? (data?.graph?.search.nodes.map(({ paths }) => paths[0]) ?? []) : offered;
  return (
    <>
      <Field label={label}>
        <input
          type="search"
          placeholder="Search concepts"
          maxLength={200}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <Failure error={error} />
      <div role="radiogroup" aria-label="Matches" className="choices" key={text}>
        {paths.map((path, index) => (
          <label key={path[path.length - 1].id}>
            <input type="radio" name={name} value={path[path.length - 1].id} defaultChecked={index === 0} />
            <span>
              {path[path.length - 1].label} <small>{pathText(path.slice(0, -1))}</small>
            </span>
          </label>
        ))}
        {text && data && paths.length === 0 && <p className="muted">No concept matches.</p>}
      </div>
    </>
  );
}

/** The id that a `ConceptPicker` holds. */
export function picked(id: string): string {
  if (!id) throw new Error("Choose a concept first.");
  return id;
}
