import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { type DeclaredAttributeFragment, RemoveAttributeDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { shortened } from "../ui/format";
import { commitUndoable } from "../ui/UndoNotice";
import { ATTRIBUTE_TYPES } from "./attribute-types";
import { AttributeDialog, type Declared } from "./AttributeDialog";
import { RemoveDeclaration } from "./RemoveDeclaration";

const SHOWN_CHOICES_LENGTH = 160;

function described({ type, choices, inherited }: DeclaredAttributeFragment): string {
  const listed = choices.length > 0 ? `: ${shortened(choices.join(", "), SHOWN_CHOICES_LENGTH)}` : "";
  return `${ATTRIBUTE_TYPES[type]}${listed} · ${inherited ? "Inherited" : "Not inherited"}`;
}

/** `declared` is undefined until they have been read. */
export function DeclaredAttributes({ declared }: { declared?: Declared }): ReactNode {
  const attributes = declared?.attributes;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  /** With no attribute, the dialog adds one. */
  const [editing, setEditing] = useState<{ attribute?: DeclaredAttributeFragment; opened: Declared }>();

  return (
    <section className="card stack" aria-label="Attributes">
      <div className="row">
        <h2 className="grow">Attributes</h2>
        {canEdit && declared && <button onClick={() => setEditing({ opened: declared })}>Add an attribute</button>}
      </div>
      {attributes?.length === 0 && <p className="muted">There are none yet. An attribute holds a typed value.</p>}
      <ul className="rows wrapping" hidden={!attributes?.length}>
        {declared?.attributes.map((attribute) => (
          <li key={attribute.name}>
            <div className="grow">
              <b>{attribute.name}</b>
              <small>{described(attribute)}</small>
            </div>
            {canEdit && (
              <>
                <button
                  aria-label={`Change ${attribute.name}`}
                  onClick={() => setEditing({ attribute, opened: declared })}
                >
                  Change
                </button>
                <RemoveDeclaration
                  name={attribute.name}
                  dependants="values"
                  remove={() =>
                    commitUndoable(RemoveAttributeDocument, {
                      input: { graph, name: attribute.name, seenRevision: declared.revision },
                    })
                  }
                />
              </>
            )}
          </li>
        ))}
      </ul>
      {editing && <AttributeDialog {...editing} latest={declared} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
