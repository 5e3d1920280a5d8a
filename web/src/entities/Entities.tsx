import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { download } from "../api/download";
import { EntitiesDocument, type WholeEntityFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { FileUnfiled } from "../classify/FileUnfiled";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { SearchForm } from "../ui/SearchForm";
import { Empty, Failure, Pending } from "../ui/states";
import { offerUndo, UndoNotice } from "../ui/UndoNotice";
import { EntityDialog } from "./EntityDialog";
import { EntityRow } from "./EntityRow";

export function Entities(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [params, changeUrl] = useUrlState();
  const view = { search: params.get("search"), unfiled: params.has("unfiled"), after: params.get("after") };
  const query = useLiveQuery(EntitiesDocument, { graph, ...view });
  const page = query.data?.graph?.entities;
  const revision = query.data?.graph?.revision ?? 0;
  const exporting = useAction();
  /** With no entity, the dialog adds one. */
  const [editing, setEditing] = useState<{ entity?: WholeEntityFragment; revision: number }>();

  const actions = (
    <div className="row">
      <ActionButton inactive={exporting.busy} onClick={() => exporting.run(() => download(graph, "entities"))}>
        Export all
      </ActionButton>
      {canEdit && (
        <>
          <Link className="button" to={graphPath(graph, "files?kind=entities")}>
            Import
          </Link>
          <button className="primary" onClick={() => setEditing({ revision })}>
            Add an entity
          </button>
        </>
      )}
    </div>
  );
  return (
    <Page
      title="Entities"
      lead="The things that are filed under the concepts, such as products, people and places."
      actions={actions}
    >
      <Failure error={exporting.error} retry={exporting.retry} />
      <FileUnfiled />
      <SearchForm
        label="Search the entities"
        placeholder="A name, an alias or a key"
        search={view.search}
        onSearch={(search) => changeUrl({ search, after: null })}
      >
        <label className="check">
          <input
            type="checkbox"
            checked={view.unfiled}
            onChange={({ target }) => changeUrl({ unfiled: target.checked ? "true" : null, after: null })}
          />
          Unfiled only
        </label>
      </SearchForm>
      {(!page || query.error) && <Pending of={query} />}
      {page?.totalCount === 0 && <NoEntities {...view} />}
      {page && page.totalCount > 0 && (
        <>
          <p role="status" className="muted">
            {counted(page.totalCount, "entity", "entities")}
          </p>
          <ul className="card rows entities" aria-label="Entities" hidden={page.nodes.length === 0}>
            {page.nodes.map((entity) => (
              <EntityRow
                key={entity.id}
                entity={entity}
                revision={revision}
                onEdit={(entity) => setEditing({ entity, revision })}
                onChanged={offerUndo}
              />
            ))}
          </ul>
          <Pager after={view.after} pageInfo={page.pageInfo} onTurn={(after) => changeUrl({ after })} />
        </>
      )}
      <UndoNotice />
      {editing && <EntityDialog {...editing} onChanged={offerUndo} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

function NoEntities({ search, unfiled }: { search: string | null; unfiled: boolean }): ReactNode {
  const { canEdit } = useAccess();
  if (search) return <Empty title="No entity matches" />;
  if (unfiled) return <Empty title="No entity is unfiled" />;
  return <Empty title="There are no entities yet">{canEdit && "Import a sheet of them, or add one."}</Empty>;
}
