import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import {
  type AttributeHolder,
  type DeclaredAttributeFragment,
  RemoveAttributeDocument,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { shortened } from "../ui/format";
import { commitUndoable } from "../ui/UndoNotice";
import { ATTRIBUTE_TYPES } from "./attribute-types";
import { AttributeDialog, type Declared } from "./AttributeDialog";
import { RemoveDeclaration } from "./RemoveDeclaration";

const SHOWN_CHOICES_LENGTH = 160;

const WORDS = {
  CONCEPT: {
    title: "Attributes",
    add: "Add an attribute",
    none: "There are none yet. An attribute holds a typed value.",
  },
  ENTITY: {
    title: "What entities hold",
    add: "Add one for entities",
    none: "An import can keep a feed’s other columns, such as prices.",
  },
  DOCUMENT: {
    title: "What documents hold",
    add: "Add one for documents",
    none: "There are none yet. A document can have an author, a URL or a date, for example.",
  },
};

function described({ type, choices, inherited }: DeclaredAttributeFragment, holder: AttributeHolder): string {
  const listed = choices.length > 0 ? `: ${shortened(choices.join(", "), SHOWN_CHOICES_LENGTH)}` : "";
  if (holder !== "CONCEPT") return `${ATTRIBUTE_TYPES[type]}${listed}`;
  return `${ATTRIBUTE_TYPES[type]}${listed} · ${inherited ? "Inherited" : "Not inherited"}`;
}

/** `declared` is undefined until they have been read. */
export function DeclaredAttributes({ holder, declared }: { holder: AttributeHolder; declared?: Declared }): ReactNode {
  const words = WORDS[holder];
  const attributes = declared?.attributes;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  /** With no attribute, the dialog adds one. */
  const [editing, setEditing] = useState<{ attribute?: DeclaredAttributeFragment; opened: Declared }>();

  return (
    <section className="card stack" aria-label={words.title}>
      <div className="row">
        <h2 className="grow">{words.title}</h2>
        {canEdit && declared && <button onClick={() => setEditing({ opened: declared })}>{words.add}</button>}
      </div>
      {attributes?.length === 0 && <p className="muted">{words.none}</p>}
      <ul className="rows wrapping" hidden={!attributes?.length}>
        {declared?.attributes.map((attribute) => (
          <li key={attribute.name}>
            <div className="grow">
              <b>{attribute.name}</b>
              <small>{described(attribute, holder)}</small>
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
                  holder={holder}
                  remove={() =>
                    commitUndoable(RemoveAttributeDocument, {
                      input: { graph, holder, name: attribute.name, seenRevision: declared.revision },
                    })
                  }
                />
              </>
            )}
          </li>
        ))}
      </ul>
      {editing && (
        <AttributeDialog {...editing} holder={holder} latest={declared} onClose={() => setEditing(undefined)} />
      )}
    </section>
  );
}
