import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import {
  type DeclaredRelationFragment,
  DeclareRelationTypeDocument,
  RemoveRelationTypeDocument,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { RemoveDeclaration } from "./RemoveDeclaration";

/** Every graph has it, and none can remove it. */
const BUILT_IN = "related";

/** `relationTypes` is undefined until they have been read. */
export function DeclaredRelations({ relationTypes }: { relationTypes?: DeclaredRelationFragment[] }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [isAdding, setAdding] = useState(false);
  const declare = (field: ReadField): Promise<unknown> =>
    commitUndoable(DeclareRelationTypeDocument, { input: { graph, name: field("name"), inverse: field("inverse") } });

  return (
    <section className="card stack" aria-label="Relation types">
      <div className="row">
        <h2 className="grow">Relation types</h2>
        {canEdit && <button onClick={() => setAdding(true)}>Add a relation type</button>}
      </div>
      <ul className="rows wrapping" hidden={!relationTypes}>
        {relationTypes?.map(({ name, inverse }) => (
          <li key={name}>
            <div className="grow">
              <b>{name}</b> {name === BUILT_IN && <span className="badge">built in</span>}
              <small>{inverse === name ? "The same from both ends" : `From the other end: ${inverse}`}</small>
            </div>
            {canEdit && name !== BUILT_IN && (
              <RemoveDeclaration
                name={name}
                dependants="links"
                remove={() => commitUndoable(RemoveRelationTypeDocument, { input: { graph, name } })}
              />
            )}
          </li>
        ))}
      </ul>
      {isAdding && (
        <FormDialog title="Add a relation type" verb="Add" submit={declare} onClose={() => setAdding(false)}>
          <Field label="Name">
            <input name="name" required autoComplete="off" placeholder="accessory of" />
          </Field>
          <Field label="From the other end, if that differs">
            <input name="inverse" autoComplete="off" placeholder="has accessory" />
          </Field>
        </FormDialog>
      )}
    </section>
  );
}
