import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { download, TAXONOMY_FORMATS } from "../api/download";
import { DeleteGraphDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { Page } from "../ui/Page";
import { Failure } from "../ui/states";
import { ChangeLanguage } from "./ChangeLanguage";
import { Import } from "./Import";

const EXPORTS = {
  ...TAXONOMY_FORMATS,
  entities: "Entities",
  queue: "Review queue",
  archive: "Whole archive",
};

export function Files(): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { canEdit, isAdmin } = useAccess();
  const exporting = useAction();
  const [isDeleting, setDeleting] = useState(false);

  async function remove(field: ReadField): Promise<void> {
    if (field("key") !== graph) throw new Error("That is not the graph's key.");
    await commit(DeleteGraphDocument, { graph });
    await navigate("/");
  }

  return (
    <Page
      title={canEdit ? "Import and export" : "Export"}
      lead={canEdit ? "Importing a file again updates the graph by key, and makes no copies." : undefined}
      actions={
        isAdmin && (
          <button className="danger" onClick={() => setDeleting(true)}>
            Delete graph
          </button>
        )
      }
    >
      {canEdit && <Import key={graph} />}
      <section className="card stack">
        <h2>Export</h2>
        <div className="row">
          {Object.entries(EXPORTS).map(([format, title]) => (
            <ActionButton
              key={format}
              inactive={exporting.busy}
              onClick={() => exporting.run(() => download(graph, format))}
            >
              {title}
            </ActionButton>
          ))}
        </div>
        <Failure error={exporting.error} retry={exporting.retry} />
      </section>
      <ChangeLanguage />
      {isDeleting && (
        <FormDialog title="Delete this graph" verb="Delete" danger submit={remove} onClose={() => setDeleting(false)}>
          <p>Its history and models go too. This cannot be undone.</p>
          <Field label={`Type “${graph}” to confirm`}>
            <input name="key" autoComplete="off" />
          </Field>
        </FormDialog>
      )}
    </Page>
  );
}
