import { skipToken, useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { EntityDocument, ExtractFromEntitiesDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { Field, Form, type ReadField } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Failure, QueryFailure } from "../ui/states";
import { Spans } from "./Spans";

export function Extract(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const navigate = useNavigate();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const entityId = params.get("entity");
  const jobId = params.get("job");
  const stored = useQuery(EntityDocument, entityId ? { variables: { id: entityId } } : skipToken);
  const entity = entityId && stored.data?.node?.__typename === "Entity" ? stored.data.node : undefined;
  // A description can be longer than a server accepts in a URL, so it stays in the fragment.
  const typed = new URLSearchParams(useLocation().hash.slice(1));
  const name = entity?.name ?? typed.get("name");
  const description = entity?.description ?? typed.get("description");

  async function extractAll(): Promise<void> {
    const { job } = await commit(ExtractFromEntitiesDocument, { graph });
    changeUrl({ job: job?.id ?? null });
  }
  function extractTyped(field: ReadField): void {
    const text = field("description").trim() ? field("description") : field("name");
    const item = new URLSearchParams({ name: field("name"), description: text });
    void navigate({ hash: item.toString() });
  }

  return (
    <Page
      title="Extract"
      lead="Find an entity's concepts in its description. With no description, the name is read as a title."
      actions={
        canEdit && (
          <ActionButton inactive={busy} onClick={() => run(extractAll)}>
            Queue for all entities
          </ActionButton>
        )
      }
    >
      <Failure error={error} retry={retry} />
      <QueryFailure of={stored} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
      <Form key={`${name} ${description}`} className="card stack" onSubmit={extractTyped}>
        <Field label="Name">
          <input name="name" required placeholder="Google" defaultValue={name ?? ""} />
        </Field>
        <Field label="Description">
          <textarea
            name="description"
            rows={4}
            placeholder="Google is an American multinational technology company…"
            defaultValue={description ?? ""}
          />
        </Field>
        <div className="row end">
          <button className="primary">Extract concepts</button>
        </div>
      </Form>
      {name && description && <Spans key={JSON.stringify([name, description])} name={name} description={description} />}
    </Page>
  );
}
