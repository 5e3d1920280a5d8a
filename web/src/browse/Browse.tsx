import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { ConceptPageDocument, GraphSummaryDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { Page } from "../ui/Shell";
import { Empty, Pending } from "../ui/states";
import { AddConcept } from "./ConceptEdits";
import { ConceptPage } from "./ConceptPage";
import { Matches } from "./Matches";
import { Tree } from "./Tree";

export function Browse(): ReactNode {
  const graph = useGraphKey();
  const { conceptId: id } = useParams();
  const [params, setParams] = useSearchParams();
  const [isAdding, setAdding] = useState(false);
  const summary = useQuery(GraphSummaryDocument, { variables: { graph } }).data?.graph;
  const query = useQuery(ConceptPageDocument, id ? { variables: { id }, fetchPolicy: "cache-and-network" } : skipToken);
  const concept = id && query.data?.node?.__typename === "Concept" ? query.data.node : undefined;
  const [text, byMeaning] = [params.get("q") ?? "", params.has("meaning")];
  const search = (q: string, meaning: boolean): void =>
    setParams({ ...(q && { q }), ...(meaning && { meaning: "1" }) }, { replace: true });
  const adding = isAdding && <AddConcept onClose={() => setAdding(false)} />;

  if (summary?.conceptCount === 0) {
    return (
      <Page title="Browse">
        <Empty title="This graph has no concepts yet">
          <Link className="button primary" to={graphPath(graph, "files")}>
            Import a taxonomy
          </Link>{" "}
          <button onClick={() => setAdding(true)}>Add a concept</button>
        </Empty>
        {adding}
      </Page>
    );
  }
  return (
    <main className="browse">
      <title>{`${concept?.label ?? "Browse"} · Taxograft`}</title>
      <div className="finder">
        <input
          key={id}
          type="search"
          aria-label="Search concepts"
          placeholder="Search concepts"
          maxLength={200}
          defaultValue={text}
          onChange={({ target }) => search(target.value, byMeaning)}
        />
        <div className="row">
          <label className="check grow">
            <input type="checkbox" checked={byMeaning} onChange={({ target }) => search(text, target.checked)} />
            By meaning
          </label>
          <button onClick={() => setAdding(true)}>Add a root</button>
        </div>
        {text.trim() ? (
          <Matches text={text} mode={byMeaning ? "MEANING" : "TEXT"} open={concept} />
        ) : (
          <Tree trail={concept?.paths[0].map((step) => step.id) ?? []} />
        )}
      </div>
      <div className="page">
        <Pending of={query} />
        {concept && <ConceptPage key={concept.id} concept={concept} />}
        {!concept && !query.loading && !query.error && (
          <Empty title={id ? "This concept no longer exists" : "Choose a concept"}>Open the tree, or search it.</Empty>
        )}
      </div>
      {adding}
    </main>
  );
}
