import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAccess } from "../api/access";
import type { Line } from "../review/line";
import { type Commands, useKeys } from "../review/useKeys";
import { KindFilter } from "../ui/KindFilter";
import { Loading, QueryFailure } from "../ui/states";
import { CurrentConcept } from "./CurrentConcept";
import { descendantsOf, type Outline, type OutlineNode } from "./outline";
import { type ReadCrosswalk, type State, STATE_TITLES } from "./progress";
import { SourceTree } from "./SourceTree";
import { TargetTree } from "./TargetTree";
import { useCurrentConcept } from "./useCurrentConcept";
import { useMappingCommands } from "./useMappingCommands";
import type { SourceList } from "./useSourceList";

interface SideBySideProps {
  crosswalk: ReadCrosswalk;
  list: SourceList;
  targetOutline?: Outline;
  line: Line;
  onApproveBranch: (top: OutlineNode) => void;
  onProposeGap: (key: string) => void;
}

/** The two trees, and between them what is to be decided about the current concept. */
export function SideBySide({
  crosswalk,
  list,
  targetOutline,
  line,
  onApproveBranch,
  onProposeGap,
}: SideBySideProps): ReactNode {
  const { canEdit } = useAccess();
  const { targetGraph } = crosswalk;
  const { current, rows } = list;
  const sourceScroller = useRef<HTMLDivElement>(null);
  const targetScroller = useRef<HTMLDivElement>(null);
  useEffect(() => sourceScroller.current?.focus({ preventScroll: true }), []);

  const at = current ? rows.indexOf(current) : -1;
  const [previous, next] = [rows[at - 1], rows[at + 1]];
  const { query, concept } = useCurrentConcept(targetGraph, list, [previous, next], line);

  // A target that the person has gone to in its tree holds only for the concept that was current then.
  const [pick, setPick] = useState<{ sourceKey?: string; key: string }>();
  if (pick && pick.sourceKey !== current?.key) setPick(undefined);
  const picked = pick && targetOutline?.byKey.get(pick.key);
  function dropPick(): void {
    setPick(undefined);
    if (document.activeElement === targetScroller.current) sourceScroller.current?.focus();
  }

  const { commands, approve, dialog } = useMappingCommands({ crosswalk, list, concept, picked, onDecided: dropPick });
  const isGap = current && list.stateOf(current) === "gap";
  const waitsBelow = current && descendantsOf(current).some((node) => list.stateOf(node) === "waiting");
  const editing: Commands = {
    ...commands,
    t: targetOutline && { title: "Go to the target tree", act: () => targetScroller.current?.focus() },
    B: waitsBelow && { title: "Approve the branch…", act: () => onApproveBranch(current) },
    g: isGap && { title: "Propose as new", act: () => onProposeGap(current.key) },
  };
  const upcoming = list.ahead.at(0);
  const moving: Commands = {
    n: upcoming && { title: `Next ${list.stateOf(upcoming)}`, act: () => list.moveTo(upcoming) },
    j: { act: () => list.moveTo(next) },
    k: { act: () => list.moveTo(previous) },
  };
  useKeys({ ...(canEdit && concept && editing), ...moving });

  const counts = (Object.keys(STATE_TITLES) as State[]).map((kind) => ({ kind, count: list.keysIn(kind).length }));
  return (
    <>
      <KindFilter
        counts={counts.filter(({ kind, count }) => count > 0 || kind !== "broken")}
        names={STATE_TITLES}
        chosen={list.shownState}
        onChoose={list.showState}
      />
      <div className="crosswalk">
        <SourceTree targetGraph={targetGraph} list={list} scroller={sourceScroller} />
        <section className="card stack current" aria-label="Current concept" tabIndex={0}>
          <QueryFailure of={query} />
          {current && concept && (
            <CurrentConcept
              node={current}
              concept={concept}
              picked={picked}
              commands={{ ...(canEdit && editing), ...moving }}
              onPick={canEdit ? approve : undefined}
            />
          )}
          {current && !concept && !query.error && <Loading />}
          {!current && <p className="muted">Choose a concept in the tree.</p>}
        </section>
        {targetOutline && (
          <TargetTree
            crosswalk={crosswalk}
            outline={targetOutline}
            concept={concept}
            picked={picked}
            scroller={targetScroller}
            onPick={({ key }) => setPick({ sourceKey: current?.key, key })}
            onLeave={dropPick}
          />
        )}
      </div>
      {dialog}
    </>
  );
}
