import { type DragEvent, type HTMLAttributes, use, useRef, useState } from "react";
import { useAccess } from "../api/access";
import { type Action, useAction } from "../api/actions";
import { client } from "../api/client";
import { ConceptPageDocument } from "../api/generated/graphql";
import { StartEdit } from "./edits/ConceptEdits";
import { lastIdOf, parentPathOf, type Row } from "./tree-rows";

/** Marks a drag as a row's, and not that of a file or of some text. */
const ROW_TYPE = "application/x-taxograft-row";

interface RowDrag extends Pick<Action, "error"> {
  /** The path of the row that the dragged one is over. */
  targetPath?: string;
  propsOf: (row: Row) => HTMLAttributes<HTMLElement>;
}

/** Dropping one row on another writes nothing: it opens the Move dialog, with both parents filled in. */
export function useRowDrag(rows: Row[]): RowDrag {
  const { canEdit } = useAccess();
  const startEdit = use(StartEdit);
  const { run, error } = useAction();
  const dragged = useRef<Row>(undefined);
  const [targetPath, setTargetPath] = useState<string>();

  async function proposeMove({ concept, path }: Row, target: Row): Promise<void> {
    const parentPath = rows.filter((row) => `${target.path}/`.startsWith(`${row.path}/`)).map((row) => row.concept);
    // Through the cache, which the dialog watches for other people's changes.
    const variables = { id: concept.id };
    const node = (await client.query({ query: ConceptPageDocument, variables, fetchPolicy: "network-only" })).data
      ?.node;
    if (node?.__typename !== "Concept" || node.deprecated) throw new Error(`“${concept.label}” is no longer in use.`);
    startEdit({ name: "Move", concept: node, drop: { parentPath, fromParentId: lastIdOf(parentPathOf(path)) } });
  }

  function propsOf(row: Row): HTMLAttributes<HTMLElement> {
    if (!canEdit) return {};
    function allowDrop(event: DragEvent): void {
      if (!event.dataTransfer.types.includes(ROW_TYPE) || !dragged.current || dragged.current.path === row.path) return;
      event.preventDefault();
      setTargetPath(row.path);
    }
    return {
      draggable: true,
      onDragStart({ dataTransfer }) {
        dragged.current = row;
        dataTransfer.setData(ROW_TYPE, row.path);
        dataTransfer.effectAllowed = "move";
      },
      onDragEnter: allowDrop,
      onDragOver: allowDrop,
      onDragLeave: () => setTargetPath(undefined),
      onDrop(event) {
        event.preventDefault();
        const source = dragged.current;
        dragged.current = undefined;
        setTargetPath(undefined);
        if (source) run(() => proposeMove(source, row));
      },
    };
  }
  return { targetPath, propsOf, error };
}
