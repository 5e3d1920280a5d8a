import { useMemo, useRef, useState } from "react";
import { searchForm } from "../../../src/common/search-forms";
import { useUrlState } from "../api/routes";
import type { Line } from "../review/line";
import { kindAmong } from "../ui/KindFilter";
import { following, type Outline, type OutlineNode, withAncestors } from "./outline";
import { OPEN_STATES, type ReadCrosswalk, type State, STATE_TITLES, statesOf } from "./progress";
import { type Folds, useFolds } from "./useFolds";

/** A decision on a concept as a whole takes this row of the line, and the rejection of one answer takes its own. */
export function rowIdOf(conceptKey: string, answerId = ""): string {
  return JSON.stringify([conceptKey, answerId]);
}

export function conceptKeyOfRow(rowId: string): string {
  return (JSON.parse(rowId) as string[])[0];
}

export interface SourceList extends Folds {
  current?: OutlineNode;
  moveTo: (node?: OutlineNode) => void;
  /** Goes to a concept once its key is known, unless `moveTo` comes first. */
  returnTo: (key: Promise<string | undefined>) => void;
  /** Undefined from a decision on it until that has been read back. */
  stateOf: (node: OutlineNode) => State | undefined;
  keysIn: (state: State) => string[];
  /** False for a row that is listed only for what is below it. */
  isSought: (node: OutlineNode) => boolean;
  soughtCount: number;
  /** Of those that the filters seek, the ones that leave something to do, from the current one on. */
  ahead: OutlineNode[];
  shownState: State | null;
  showState: (state: State | null) => void;
  text: string;
  setText: (text: string) => void;
}

const NO_NODES: OutlineNode[] = [];

/** The concepts of the graph that is being mapped, as the filters list them, and the person's place among them. */
export function useSourceList(
  outline: Outline | undefined,
  crosswalk: ReadCrosswalk | null | undefined,
  revision: number,
  { knownFrom }: Line,
): SourceList {
  const [params, changeUrl] = useUrlState();
  const shownState = kindAmong(STATE_TITLES, params.get("show"));
  const [text, setText] = useState("");
  const nodes = outline?.nodes ?? NO_NODES;

  const stateOf = useMemo(() => {
    const states = crosswalk ? statesOf(crosswalk) : undefined;
    return ({ key }: OutlineNode): State | undefined =>
      revision < (knownFrom[rowIdOf(key)] ?? 0) ? undefined : (states?.get(key) ?? "unmapped");
  }, [crosswalk, revision, knownFrom]);
  const named = useMemo(() => {
    const wanted = searchForm(text.trim());
    return wanted ? nodes.filter(({ key, label }) => key === text.trim() || searchForm(label).includes(wanted)) : nodes;
  }, [nodes, text]);
  const sought = useMemo(
    () => (shownState ? named.filter((node) => stateOf(node) === shownState) : named),
    [named, shownState, stateOf],
  );
  const open = useMemo(
    () => OPEN_STATES.map((state) => sought.filter((node) => stateOf(node) === state)).find(({ length }) => length > 0),
    [sought, stateOf],
  );

  // Each filter starts at the first thing to do. After that, only the person moves the cursor.
  const view = JSON.stringify([shownState, text]);
  const [place, setPlace] = useState({ view, key: params.get("concept") ?? undefined });
  const startKey = (text ? sought : (open ?? sought)).at(0)?.key;
  if (place.view !== view || (place.key === undefined && startKey !== undefined)) setPlace({ view, key: startKey });
  const current = place.key === undefined ? undefined : outline?.byKey.get(place.key);

  const awaited = useRef<Promise<unknown>>(undefined);
  function moveTo(node?: OutlineNode): void {
    awaited.current = undefined;
    if (node) setPlace({ view, key: node.key });
  }
  function returnTo(key: Promise<string | undefined>): void {
    awaited.current = key;
    void key.then(
      (known) => awaited.current === key && known !== undefined && setPlace((old) => ({ ...old, key: known })),
    );
  }

  const soughtSet = useMemo(() => new Set(sought), [sought]);
  // The current row stays, even when the filters no longer seek it.
  const stray = current && !soughtSet.has(current) ? current : undefined;
  const listed = useMemo(() => {
    if (sought === nodes) return nodes;
    const shown = withAncestors(stray ? [...sought, stray] : sought);
    return nodes.filter((node) => shown.has(node));
  }, [nodes, sought, stray]);

  return {
    ...useFolds(listed, { current, onMove: moveTo, view }),
    current,
    moveTo,
    returnTo,
    stateOf,
    keysIn: (state) => nodes.filter((node) => stateOf(node) === state).map(({ key }) => key),
    isSought: (node) => soughtSet.has(node),
    soughtCount: sought.length,
    ahead: following(open ?? NO_NODES, current?.index ?? -1),
    shownState,
    showState: (state) => changeUrl({ show: state, concept: null }),
    text,
    setText,
  };
}
