import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useGraphKey } from "../api/routes";
import { Page } from "../ui/Page";
import { BaseIri } from "./BaseIri";
import { ChangeLanguage } from "./ChangeLanguage";
import { DeleteGraph } from "./DeleteGraph";
import { Export } from "./Export";
import { Import } from "./Import";

export function Files(): ReactNode {
  const graph = useGraphKey();
  const { canEdit, isAdmin } = useAccess();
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
      <Export key={`export ${graph}`} />
      <ChangeLanguage />
      <BaseIri />
      {isDeleting && <DeleteGraph onClose={() => setDeleting(false)} />}
    </Page>
  );
}
