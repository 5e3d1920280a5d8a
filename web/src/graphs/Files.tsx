import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { download, TAXONOMY_FORMATS } from "../api/download";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { Page } from "../ui/Page";
import { Failure } from "../ui/states";
import { BaseIri } from "./BaseIri";
import { ChangeLanguage } from "./ChangeLanguage";
import { DeleteGraph } from "./DeleteGraph";
import { Import } from "./Import";

const EXPORTS = {
  ...TAXONOMY_FORMATS,
  entities: "Entities",
  queue: "Review queue",
  archive: "Whole archive",
};

export function Files(): ReactNode {
  const graph = useGraphKey();
  const { canEdit, isAdmin } = useAccess();
  const exporting = useAction();
  const [isDeleting, setDeleting] = useState(false);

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
      <BaseIri />
      {isDeleting && <DeleteGraph onClose={() => setDeleting(false)} />}
    </Page>
  );
}
