import { useEffect, useState } from "react";

interface Cursor {
  /** The place of the current row. */
  index: number;
  moveTo: (index: number) => void;
  /** Goes to a row as soon as it is in the list. */
  returnTo: (id?: string) => void;
}

/** The cursor follows its row while others' changes arrive, and takes the next when that row goes. */
export function useCursor(ids: string[]): Cursor {
  const [cursor, setCursor] = useState({ id: "", index: 0 });
  const [awaitedId, setAwaitedId] = useState<string>();

  const hasArrived = awaitedId !== undefined && ids.includes(awaitedId);
  const found = ids.indexOf(hasArrived ? awaitedId : cursor.id);
  const index = found >= 0 ? found : Math.min(cursor.index, ids.length - 1);
  if (hasArrived) setAwaitedId(undefined);
  if (index >= 0 && (ids[index] !== cursor.id || index !== cursor.index)) setCursor({ id: ids[index], index });

  useEffect(() => {
    document.querySelector(".queue > [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [cursor.id]);

  function moveTo(next: number): void {
    setAwaitedId(undefined);
    setCursor({ id: ids[next] ?? "", index: next });
  }
  return { index, moveTo, returnTo: setAwaitedId };
}
