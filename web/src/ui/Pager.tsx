import type { MouseEvent, ReactNode } from "react";
import type { NextPageFragment } from "../api/generated/graphql";

interface PagerProps {
  /** The cursor that the shown page starts after. Null on the first page. */
  after: string | null;
  pageInfo: NextPageFragment;
  onTurn: (after: string | null) => void;
}

/** The buttons under a list that is shown a page at a time. Turning shows the top of their section. */
export function Pager({ after, pageInfo, onTurn }: PagerProps): ReactNode {
  if (!after && !pageInfo.hasNextPage) return null;
  const turnTo = (cursor: string | null) => (event: MouseEvent) => {
    event.currentTarget.closest("section, main")?.querySelector("h1, h2")?.scrollIntoView({ block: "nearest" });
    onTurn(cursor);
  };
  return (
    <div className="row end">
      {after && <button onClick={turnTo(null)}>First page</button>}
      {pageInfo.hasNextPage && <button onClick={turnTo(pageInfo.endCursor ?? null)}>Next page</button>}
    </div>
  );
}
