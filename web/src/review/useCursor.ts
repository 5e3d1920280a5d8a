import { useEffect, useState } from "react";

interface Cursor {
  /** The place of the current row. */
  at: number;
  moveTo: (index: number) => void;
  /** Goes to a row as soon as it is in the list. */
  returnTo: (id?: string) => void;
}

/** The cursor follows its row while others' changes arrive, and takes the next when that row goes. */
export function useCursor(ids: string[]): Cursor {
  const [cursor, setCursor] = useState({ id: "", index: 0 });
  const [awaited, returnTo] = useState<string>();

  const isBack = awaited !== undefined && ids.includes(awaited);
  const found = ids.indexOf(isBack ? awaited : cursor.id);
  const at = found >= 0 ? found : Math.min(cursor.index, ids.length - 1);
  if (isBack) returnTo(undefined);
  if (at >= 0 && (ids[at] !== cursor.id || at !== cursor.index)) setCursor({ id: ids[at], index: at });

  useEffect(() => {
    document.querySelector(".queue > [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [cursor.id]);

  function moveTo(index: number): void {
    returnTo(undefined);
    setCursor({ id: ids[index] ?? "", index });
  }
  return { at, moveTo, returnTo };
}
