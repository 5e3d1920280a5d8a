// The dialogs that put the children of a concept, or the roots, in a manual order.
import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { type NamedFragment, OrderSiblingsDocument } from "../../api/generated/graphql";
import { useGraphKey } from "../../api/routes";
import { ActionButton } from "../../ui/ActionButton";
import { FormDialog } from "../../ui/FormDialog";
import { Failure, Loading } from "../../ui/states";
import { commitUndoable } from "../../ui/UndoNotice";
import { readPage, TOP } from "../useBranches";
import type { Edit } from "./useEdit";

/** The server puts no more than this in order. The others follow by label. */
const MAX_ORDERED = 2000;

export function OrderChildren({ edit }: { edit: Edit }): ReactNode {
  const { id, label } = edit.opened;
  return <OrderDialog title={`Order the children of “${label}”`} parentId={id} onClose={edit.close} />;
}

export function OrderRoots({ edit }: { edit: Edit }): ReactNode {
  return <OrderDialog title="Order the roots" parentId={null} onClose={edit.close} />;
}

async function readSiblings(graph: string, parentId: string | null): Promise<NamedFragment[]> {
  const siblings: NamedFragment[] = [];
  let after: string | null | undefined;
  do {
    const page = await readPage(graph, parentId ?? TOP, after);
    siblings.push(...(page?.nodes ?? []));
    after = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after && siblings.length < MAX_ORDERED);
  return siblings.slice(0, MAX_ORDERED);
}

interface OrderDialogProps {
  title: string;
  /** Null for the roots. */
  parentId: string | null;
  onClose: () => void;
}

function OrderDialog({ title, parentId, onClose }: OrderDialogProps): ReactNode {
  const graph = useGraphKey();
  // Read once, so that other people's edits do not undo the moves made so far.
  const [stored, setStored] = useState<NamedFragment[]>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    if (!error) readSiblings(graph, parentId).then(setStored, (failure: unknown) => setError(failure as Error));
  }, [graph, parentId, error]);
  const [rearranged, setRearranged] = useState<NamedFragment[]>();
  const [isByLabel, setByLabel] = useState(false);
  const siblings = rearranged ?? stored;
  // An empty list removes the manual order.
  const conceptIds = isByLabel ? [] : (siblings ?? []).map(({ id }) => id);

  return (
    <FormDialog
      title={title}
      verb="Save"
      disabled={!siblings}
      hasWork={rearranged !== undefined}
      submit={() => commitUndoable(OrderSiblingsDocument, { input: { graph, parentId, conceptIds } })}
      onClose={onClose}
    >
      <label className="check">
        <input type="checkbox" checked={isByLabel} onChange={({ target }) => setByLabel(target.checked)} />
        Sort by label, with no manual order
      </label>
      <Failure error={error} retry={() => setError(undefined)} />
      {siblings?.length === MAX_ORDERED && !isByLabel && (
        <p className="notice">
          Only the first {MAX_ORDERED.toLocaleString()} can be put in order. Any others follow by label.
        </p>
      )}
      {!siblings && !error && <Loading />}
      {siblings && !isByLabel && <MovableRows concepts={siblings} onChange={setRearranged} />}
    </FormDialog>
  );
}

interface MovableRowsProps {
  concepts: NamedFragment[];
  onChange: (concepts: NamedFragment[]) => void;
}

function MovableRows({ concepts, onChange }: MovableRowsProps): ReactNode {
  const [lastMove, setLastMove] = useState("");
  /** By button: where it would put the concept that is at `place`. */
  const destinations = (place: number): Record<string, number> => ({
    First: 0,
    Up: place - 1,
    Down: place + 1,
    Last: concepts.length - 1,
  });

  function move({ currentTarget }: MouseEvent, from: number, to: number): void {
    flushSync(() => {
      onChange(concepts.toSpliced(from, 1).toSpliced(to, 0, concepts[from]));
      setLastMove(`“${concepts[from].label}” is now number ${to + 1} of ${concepts.length}.`);
    });
    currentTarget.scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      <ol className="rows sibling-order" aria-label="Order">
        {concepts.map(({ id, label }, place) => (
          <li key={id}>
            <span className="grow">{label}</span>
            {Object.entries(destinations(place)).map(([name, to]) => (
              <ActionButton
                key={name}
                type="button"
                aria-label={`Move ${label} ${name.toLowerCase()}`}
                inactive={to === place || !(to in concepts)}
                onClick={(event) => move(event, place, to)}
              >
                {name}
              </ActionButton>
            ))}
          </li>
        ))}
      </ol>
      <p role="status" className="muted">
        {lastMove || "A concept that is added later follows these."}
      </p>
    </>
  );
}
