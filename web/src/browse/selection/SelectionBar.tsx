import { type ReactNode, useState } from "react";
import { useAction } from "../../api/actions";
import { readOnce } from "../../api/client";
import { SelectedConceptsDocument, type SelectedFragment } from "../../api/generated/graphql";
import { useGraphKey } from "../../api/routes";
import { ActionButton } from "../../ui/ActionButton";
import { Failure } from "../../ui/states";
import { DeprecateSeveral, MoveSeveral, SetAttributeOfSeveral } from "./several-edits";
import type { Selection } from "./useSelection";

/** By the label of the button that opens it. */
const DIALOGS = {
  "Move them": MoveSeveral,
  "Deprecate them": DeprecateSeveral,
  "Set an attribute": SetAttributeOfSeveral,
};
type DialogName = keyof typeof DIALOGS;

/** Counts the concepts that are ticked in the tree, and offers the edits to all of them. */
export function SelectionBar({ selection, onEnd }: { selection: Selection; onEnd: () => void }): ReactNode {
  const graph = useGraphKey();
  const { run, busy, error, retry } = useAction();
  const [open, setOpen] = useState<{ name: DialogName; opened: SelectedFragment; seen: SelectedFragment }>();

  async function read(): Promise<SelectedFragment> {
    const answer = await readOnce(SelectedConceptsDocument, { graph, keys: [...selection.keys] });
    if (!answer.graph) throw new Error("This graph no longer exists.");
    return answer.graph;
  }
  async function start(name: DialogName): Promise<void> {
    const seen = await read();
    setOpen({ name, opened: seen, seen });
  }
  async function readAgain(): Promise<void> {
    const seen = await read();
    setOpen((current) => current && { ...current, seen });
  }

  const Dialog = open && DIALOGS[open.name];
  return (
    <section className="stack selection" aria-label="Selected concepts">
      <div className="row">
        <b role="status" className="grow">
          {selection.keys.size.toLocaleString()} selected
        </b>
        <button onClick={onEnd}>Clear</button>
      </div>
      <div className="row">
        {(Object.keys(DIALOGS) as DialogName[]).map((name) => (
          <ActionButton key={name} inactive={busy} onClick={() => run(() => start(name))}>
            {name}
          </ActionButton>
        ))}
      </div>
      <Failure error={error} retry={retry} />
      {Dialog && <Dialog edit={{ ...open, readAgain, finish: onEnd, close: () => setOpen(undefined) }} />}
    </section>
  );
}
