import type { ReactNode } from "react";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import type { Line } from "./line";

export function UndoButton({ line, onUndo }: { line: Line; onUndo: () => void }): ReactNode {
  const latest = line.sent.findLast(({ changeId }) => changeId);
  return (
    <ActionButton
      inactive={!latest && line.unsaved === 0}
      title={latest && line.unsaved === 0 ? `Undo ${latest.words}` : undefined}
      onClick={ignoringDoubleClick(onUndo)}
    >
      Undo <kbd>u</kbd>
    </ActionButton>
  );
}
