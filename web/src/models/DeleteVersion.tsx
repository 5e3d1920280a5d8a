import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit } from "../api/actions";
import { DeleteModelDocument, type VersionFragment } from "../api/generated/graphql";
import { FormDialog } from "../ui/FormDialog";

export function DeleteVersion({ version: { id, version, active } }: { version: VersionFragment }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useAccess().isAdmin || active) return null;

  async function remove(): Promise<void> {
    await commit(DeleteModelDocument, { id });
  }

  return (
    <>
      {" "}
      <button className="danger" aria-label={`Delete version ${version}`} onClick={() => setOpen(true)}>
        Delete
      </button>
      {isOpen && (
        <FormDialog title={`Delete version ${version}`} verb="Delete" submit={remove} onClose={() => setOpen(false)}>
          <p>Its weights are deleted, and what it suggested stays. This cannot be undone.</p>
        </FormDialog>
      )}
    </>
  );
}
