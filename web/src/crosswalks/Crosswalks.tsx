import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { type CrosswalkCountsFragment, CrosswalksDocument } from "../api/generated/graphql";
import { crosswalkPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/states";
import { StartMapping } from "./StartMapping";

export function Crosswalks(): ReactNode {
  const graph = useGraphKey();
  const { canEdit, key } = useAccess();
  const query = useLiveQuery(CrosswalksDocument, { graph });
  const crosswalks = query.data?.graph?.crosswalks;
  const [isStarting, setStarting] = useState(false);
  const actions = canEdit && !key?.graph && (
    <button className="primary" onClick={() => setStarting(true)}>
      Map to another graph
    </button>
  );
  return (
    <Page title="Crosswalks" lead={`What the concepts of “${graph}” correspond to in other graphs.`} actions={actions}>
      <Pending of={query} />
      {crosswalks?.length === 0 && (
        <Empty title={key?.graph ? "Your key is for this graph alone" : "This graph is not mapped to another yet"}>
          {key?.graph
            ? "A crosswalk needs the right to read both graphs."
            : "Import a supplier’s tree as a graph of its own, and map it from there to yours. Map yours to a channel’s in the same way."}
        </Empty>
      )}
      <ul className="tiles">
        {crosswalks?.map((crosswalk) => (
          <li key={crosswalk.targetGraph}>
            <Tile {...crosswalk} />
          </li>
        ))}
      </ul>
      {isStarting && <StartMapping onClose={() => setStarting(false)} />}
    </Page>
  );
}

function Tile({ targetGraph, target, mapped, unmapped, broken, waiting }: CrosswalkCountsFragment): ReactNode {
  const total = mapped + unmapped + broken;
  return (
    <Link className="card" to={crosswalkPath(useGraphKey(), targetGraph)}>
      <h2>To {targetGraph}</h2>
      <progress aria-label="Answered" value={mapped} max={total} />
      <span className="muted">
        {mapped.toLocaleString()} of {total.toLocaleString()} answered
      </span>
      <span className="row">
        {waiting > 0 && <span className="badge warn">{waiting.toLocaleString()} waiting</span>}
        {broken > 0 && <span className="badge warn">{broken.toLocaleString()} broken</span>}
        {!target && <span className="badge warn">That graph has been deleted</span>}
      </span>
    </Link>
  );
}
