// The dialogs that put the children of a concept, or the roots, in a manual order.
import { useReactiveVar } from "@apollo/client/react";
import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { readOnce, refreshCount } from "../../api/client";
import { GraphRevisionDocument, type NamedFragment, OrderSiblingsDocument } from "../../api/generated/graphql";
import { useGraphKey } from "../../api/routes";
import { factsOf, fieldSlot } from "../../editing/drafts";
import { ChangedMeanwhile } from "../../editing/TheirChanges";
import { useDrafts } from "../../editing/useDrafts";
import { useLabels } from "../../editing/useLabels";
import { useSeen } from "../../editing/useSeen";
import { ActionButton } from "../../ui/ActionButton";
import { shortened } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Failure, Loading } from "../../ui/states";
import { commitUndoable } from "../../ui/UndoNotice";
import { readPage, TOP } from "../useBranches";
import type { Edit } from "./useEdit";

/** The server puts no more than this in order. The others follow by label. */
const MAX_ORDERED = 2000;
const SHOWN_ORDER_LENGTH = 400;
const ORDER = fieldSlot("order");

export function OrderChildren({ edit }: { edit: Edit }): ReactNode {
  const { id, label } = edit.opened;
  return <OrderDialog title={`Order the children of “${label}”`} parentId={id} onClose={edit.close} />;
}

export function OrderRoots({ edit }: { edit: Edit }): ReactNode {
  return <OrderDialog title="Order the roots" parentId={null} onClose={edit.close} />;
}

interface Siblings {
  concepts: NamedFragment[];
  /** From just before they were read. */
  revision?: number;
}

async function readSiblings(graph: string, parentId: string | null): Promise<Siblings> {
  const revision = (await readOnce(GraphRevisionDocument, { graph })).graph?.revision;
  const siblings: NamedFragment[] = [];
  let after: string | null | undefined;
  do {
    const page = await readPage(graph, parentId ?? TOP, after);
    siblings.push(...(page?.nodes ?? []));
    after = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after && siblings.length < MAX_ORDERED);
  return { concepts: siblings.slice(0, MAX_ORDERED), revision };
}

interface OrderDialogProps {
  title: string;
  /** Null for the roots. */
  parentId: string | null;
  onClose: () => void;
}

/** It reads the siblings again after each change to the graph. */
function OrderDialog({ title, parentId, onClose }: OrderDialogProps): ReactNode {
  const graph = useGraphKey();
  const refreshes = useReactiveVar(refreshCount);
  const [latest, setLatest] = useState<Siblings>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    if (error) return;
    let isWanted = true;
    readSiblings(graph, parentId).then(
      (siblings) => isWanted && setLatest(siblings),
      (failure: unknown) => isWanted && setError(failure as Error),
    );
    return () => void (isWanted = false);
  }, [graph, parentId, error, refreshes]);
  const { current, save } = useSeen<Siblings | undefined>(undefined, latest);
  const stored = current?.concepts;
  const labelOf = useLabels(stored ?? []);
  const storedIds = stored?.map(({ id }) => id) ?? [];
  const drafts = useDrafts(stored && factsOf({ order: storedIds }));
  const [isByLabel, setByLabel] = useState(false);
  // Siblings that have come since the moves were made follow the others, and those that have gone are left out.
  const order = [...new Set([...drafts.valuesOf(ORDER), ...storedIds])];
  const byId = new Map(stored?.map((concept) => [concept.id, concept]));
  const siblings = stored && order.flatMap((id) => byId.get(id) ?? []);
  // An empty list removes the manual order.
  const conceptIds = isByLabel ? [] : (siblings ?? []).map(({ id }) => id);
  const input = { graph, parentId, conceptIds, seenRevision: current?.revision };
  const show = (ids: string[]): string => shortened(ids.map(labelOf).join(", "), SHOWN_ORDER_LENGTH);

  return (
    <FormDialog
      title={title}
      verb="Save"
      disabled={!siblings || drafts.hasClash}
      hasWork={drafts.changes.length > 0}
      submit={() => save(() => commitUndoable(OrderSiblingsDocument, { input }))}
      onClose={onClose}
    >
      <ChangedMeanwhile subject="The list" drafts={drafts} describe={() => ({ title: "Order", show })} />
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
      {siblings && !isByLabel && (
        <MovableRows
          concepts={siblings}
          onChange={(moved) =>
            drafts.set(
              ORDER,
              moved.map(({ id }) => id),
            )
          }
        />
      )}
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
