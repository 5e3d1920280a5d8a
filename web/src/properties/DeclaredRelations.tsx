import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import {
  type DeclaredRelationFragment,
  DeclareRelationTypeDocument,
  type RelationHolder,
  RemoveRelationTypeDocument,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { RemoveDeclaration } from "./RemoveDeclaration";

const WORDS = {
  CONCEPT: { title: "Relation types", add: "Add a relation type", name: "accessory of", inverse: "has accessory" },
  ENTITY: {
    title: "How entities relate",
    add: "Add a relation for entities",
    name: "studied under",
    inverse: "taught",
  },
};

interface DeclaredRelationsProps {
  holder: RelationHolder;
  /** Undefined until they have been read. */
  relationTypes?: DeclaredRelationFragment[];
}

export function DeclaredRelations({ holder, relationTypes }: DeclaredRelationsProps): ReactNode {
  const words = WORDS[holder];
  // Every graph has it, and none can remove it.
  const builtIn = holder === "CONCEPT" ? "related" : undefined;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [isAdding, setAdding] = useState(false);
  const declare = (field: ReadField): Promise<unknown> =>
    commitUndoable(DeclareRelationTypeDocument, {
      input: { graph, holder, name: field("name"), inverse: field("inverse") },
    });

  return (
    <section className="card stack" aria-label={words.title}>
      <div className="row">
        <h2 className="grow">{words.title}</h2>
        {canEdit && <button onClick={() => setAdding(true)}>{words.add}</button>}
      </div>
      {relationTypes?.length === 0 && (
        <p className="muted">There are none yet. A relation such as “{words.name}” links one entity to another.</p>
      )}
      <ul className="rows wrapping" hidden={!relationTypes?.length}>
        {relationTypes?.map(({ name, inverse }) => (
          <li key={name}>
            <div className="grow">
              <b>{name}</b> {name === builtIn && <span className="badge">built in</span>}
              <small>{inverse === name ? "The same from both ends" : `From the other end: ${inverse}`}</small>
            </div>
            {canEdit && name !== builtIn && (
              <RemoveDeclaration
                name={name}
                dependants="links"
                holder={holder}
                remove={() => commitUndoable(RemoveRelationTypeDocument, { input: { graph, holder, name } })}
              />
            )}
          </li>
        ))}
      </ul>
      {isAdding && (
        <FormDialog title={words.add} verb="Add" submit={declare} onClose={() => setAdding(false)}>
          <Field label="Name">
            <input name="name" required autoComplete="off" placeholder={words.name} />
          </Field>
          <Field label="From the other end, if that differs">
            <input name="inverse" autoComplete="off" placeholder={words.inverse} />
          </Field>
        </FormDialog>
      )}
    </section>
  );
}
