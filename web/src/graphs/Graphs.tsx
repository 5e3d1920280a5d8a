import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { commit } from "../api/actions";
import { CreateGraphDocument, GraphsDocument } from "../api/generated/graphql";
import { graphPath, useUrlState } from "../api/routes";
import { counted } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/states";

export function Graphs(): ReactNode {
  const [params, changeUrl] = useUrlState();
  const query = useQuery(GraphsDocument, {
    variables: { after: params.get("after") },
    fetchPolicy: "cache-and-network",
  });
  const [isCreating, setCreating] = useState(false);
  const { canCreateGraphs } = useAccess();
  const navigate = useNavigate();
  const graphs = query.data?.graphs;

  async function create(field: ReadField): Promise<void> {
    const key = field("key").trim();
    await commit(CreateGraphDocument, { input: { key, language: field("language").trim() || null } });
    await navigate(graphPath(key, "files"));
  }

  return (
    <Page
      title="Graphs"
      lead="Each holds a taxonomy, its entities and documents, and the models that grow it."
      actions={
        canCreateGraphs && (
          <button className="primary" onClick={() => setCreating(true)}>
            New graph
          </button>
        )
      }
    >
      <Pending of={query} />
      {graphs?.nodes.length === 0 && (
        <Empty title="No graphs yet">
          {canCreateGraphs && "Create one, and import the file that you already have."}
        </Empty>
      )}
      <ul className="tiles">
        {graphs?.nodes.map(({ id, key, language, conceptCount, edgeCount }) => (
          <li key={id}>
            <Link to={graphPath(key)} className="card">
              <strong>
                {key} <span className="badge">{language}</span>
              </strong>
              <span className="muted">
                {counted(conceptCount, "concept")} · {counted(edgeCount, "edge")}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {graphs?.pageInfo.hasNextPage && (
        <button onClick={() => changeUrl({ after: graphs.pageInfo.endCursor ?? null })}>Next page</button>
      )}
      {isCreating && (
        <FormDialog title="New graph" verb="Create" submit={create} onClose={() => setCreating(false)}>
          <Field label="Key">
            <input name="key" required placeholder="products" />
          </Field>
          <Field label="Language (such as en, de or zh)">
            <input name="language" placeholder="That of the first file" />
          </Field>
        </FormDialog>
      )}
    </Page>
  );
}
