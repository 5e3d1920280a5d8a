import { type ReactNode, type RefObject, useCallback, useState } from "react";
import { CrosswalkRowsDocument, type CrosswalkRowsQuery } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { nameOf } from "../ui/concepts";
import { percent } from "../ui/format";
import { QueryFailure } from "../ui/states";
import { OutlineTree } from "./OutlineTree";
import { type State, STATE_TITLES } from "./progress";
import { mappingClaim } from "./relations";
import type { SourceList } from "./useSourceList";

const ROW_HEIGHT_PX = 44;
/** What the rows in view are mapped to is read in whole blocks, so that a step seldom needs a request. */
const BLOCK_ROWS = 25;

type ReadRow = NonNullable<NonNullable<CrosswalkRowsQuery["graph"]>["conceptsByKeys"][number]>;

interface SourceTreeProps {
  targetGraph: string;
  list: SourceList;
  scroller: RefObject<HTMLDivElement | null>;
}

export function SourceTree({ targetGraph, list, scroller }: SourceTreeProps): ReactNode {
  const graph = useGraphKey();
  const [firstBlock, setFirstBlock] = useState(0);
  const [lastBlock, setLastBlock] = useState(0);
  const onDraw = useCallback((first: number, last: number) => {
    setFirstBlock(Math.floor(first / BLOCK_ROWS));
    setLastBlock(Math.floor(last / BLOCK_ROWS));
  }, []);
  const keys = list.rows.slice(firstBlock * BLOCK_ROWS, (lastBlock + 1) * BLOCK_ROWS).map(({ key }) => key);
  const query = useLiveQuery(CrosswalkRowsDocument, { graph, target: targetGraph, keys });
  const byKey = new Map(query.data?.graph?.conceptsByKeys.map((row) => [row?.key, row]));

  return (
    <section className="card side" aria-label={graph}>
      <input
        type="search"
        aria-label={`Find in ${graph}`}
        placeholder={`Find in ${graph}`}
        value={list.text}
        onChange={({ target }) => list.setText(target.value)}
        onKeyDown={(event) => {
          if (!["Enter", "ArrowDown"].includes(event.key) || event.nativeEvent.isComposing) return;
          event.preventDefault();
          scroller.current?.focus();
        }}
      />
      <QueryFailure of={query} />
      {list.soughtCount === 0 && (
        <p role="status" className="muted">
          {list.shownState === "waiting" && !list.text ? "Nothing is waiting." : "No concept fits."}
        </p>
      )}
      <OutlineTree
        label={`Concepts of ${graph}`}
        scroller={scroller}
        rows={list.rows}
        rowHeight={ROW_HEIGHT_PX}
        current={list.current}
        isOpen={list.isOpen}
        onFold={list.onFold}
        onMove={list.moveTo}
        onDraw={onDraw}
      >
        {(node) => (
          <Row
            label={node.label}
            state={list.stateOf(node)}
            read={byKey.get(node.key)}
            isSought={list.isSought(node)}
          />
        )}
      </OutlineTree>
    </section>
  );
}

interface RowProps {
  label: string;
  state?: State;
  read?: ReadRow | null;
  isSought: boolean;
}

function Row({ label, state, read, isSought }: RowProps): ReactNode {
  const answer = state === "waiting" ? read?.mappingSuggestions.at(0) : undefined;
  const claims = (answer ? [answer] : (read?.mappings ?? []))
    .map(({ relation, target }) => mappingClaim(relation, target ? nameOf(target) : undefined))
    .join(", ");
  const title = state ? STATE_TITLES[state] : "Saving…";
  return (
    <>
      <span className={`mark ${state ?? ""}`} role="img" aria-label={title} title={title} />
      <span className={isSought ? "grow" : "grow muted"} title={`${label}\n${claims}`}>
        <span className="clipped">{label}</span>
        <small className="clipped">{state && claims ? `${claims}${answer ? "?" : ""}` : title.toLowerCase()}</small>
      </span>
      {answer && <small>{percent(answer.confidence)}</small>}
    </>
  );
}
