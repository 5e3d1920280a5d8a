import { useEffect, useRef, useState } from "react";
import { NOTICE_MS } from "./useHasJustChanged";

export interface Cursor {
  /** The place of the current row. Once the last is decided, it is the place after the list. */
  index: number;
  /** Whether the current row has only just taken the place of one that the reviewer did not decide. */
  isUnseen: boolean;
  moveTo: (index: number) => void;
  /** Goes to a row as soon as it is known and in the list, unless `stay` or `moveTo` comes first. */
  returnTo: (id: Promise<string | undefined>) => void;
  stay: () => void;
}

interface Place {
  listKey: string;
  id?: string;
  /** The rows above it. */
  passedIds: string[];
}

/**
 * The cursor follows its row while others' changes arrive. When that row goes, it takes the next, and never one that was
 * skipped. With another `listKey` it starts at the top.
 */
export function useCursor(listKey: string, ids: string[], isDecided: (id: string) => boolean): Cursor {
  const [place, setPlace] = useState<Place>({ listKey, passedIds: [] });
  const [awaitedId, setAwaitedId] = useState<string>();
  const [unseenId, setUnseenId] = useState<string>();
  const awaited = useRef<Promise<unknown>>(undefined);
  const placeAt = (at: number): Place => ({ listKey, id: ids.at(at), passedIds: ids.slice(0, at) });

  const { id, passedIds }: Place = place.listKey === listKey ? place : { listKey, passedIds: [] };
  const hasArrived = awaitedId !== undefined && ids.includes(awaitedId);
  const found = ids.indexOf((hasArrived ? awaitedId : id) ?? "");
  const index = found >= 0 ? found : ids.findLastIndex((other) => passedIds.includes(other)) + 1;
  const currentId = ids.at(index);
  if (hasArrived) setAwaitedId(undefined);
  if (found < 0 && id && !isDecided(id)) setUnseenId(currentId);
  if (JSON.stringify(placeAt(index)) !== JSON.stringify(place)) setPlace(placeAt(index));

  useEffect(() => {
    document.querySelector(".queue > [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [currentId]);
  useEffect(() => {
    if (!unseenId) return;
    const timer = setTimeout(() => setUnseenId(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [unseenId]);

  function stay(): void {
    awaited.current = undefined;
    setAwaitedId(undefined);
  }
  function moveTo(next: number): void {
    stay();
    setPlace(placeAt(next));
  }
  function returnTo(row: Promise<string | undefined>): void {
    awaited.current = row;
    void row.then((rowId) => awaited.current === row && setAwaitedId(rowId));
  }
  return { index, isUnseen: unseenId !== undefined && unseenId === currentId, moveTo, returnTo, stay };
}
