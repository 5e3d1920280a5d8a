import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { MatchesDocument, type MatchesQueryVariables, type MatchPageFragment } from "../api/generated/graphql";
import { graphPath } from "../api/routes";
import { namerAmong, pathText } from "../ui/concepts";
import { isFocusLost } from "../ui/focus";
import { Pending } from "../ui/states";
import { kindName } from "./text-names";

const LATER_PAGE_SIZE = 100;

export type Search = Omit<MatchesQueryVariables, "first" | "after">;

/** Takes the focus that "Show more" left behind. */
function takeFocus(link: HTMLElement | null): void {
  if (isFocusLost()) link?.focus();
}

/** One page of matches, and then the next on request. Each page has its own query, so all stay when the graph changes. */
export function MatchRows(props: { page: MatchPageFragment; search: Search; isLater?: boolean }): ReactNode {
  const { page, search, isLater } = props;
  const [wantsMore, setWantsMore] = useState(false);
  const after = page.pageInfo.hasNextPage && page.pageInfo.endCursor;
  const nameInList = namerAmong(
    page.edges.map(({ node }) => node.paths[0]),
    pathText,
  );
  return (
    <>
      {page.edges.map(({ match, node: { id, label, qualifier, deprecated, paths } }, index) => (
        <li key={id}>
          <Link to={graphPath(search.graph, `browse/${id}`)} ref={isLater && index === 0 ? takeFocus : undefined}>
            {nameInList(paths[0], { label, qualifier })} {deprecated && <span className="badge warn">deprecated</span>}
            {match && match.value !== label && (
              <small>
                {kindName(match.kind)}
                {match.language && ` (${match.language})`}: <mark>{match.value}</mark>
              </small>
            )}
            <small>{pathText(paths[0].slice(0, -1))}</small>
          </Link>
        </li>
      ))}
      {after && wantsMore && <LaterRows search={search} after={after} />}
      {after && !wantsMore && (
        <li>
          <button onClick={() => setWantsMore(true)}>Show more matches</button>
        </li>
      )}
    </>
  );
}

function LaterRows({ search, after }: { search: Search; after: string }): ReactNode {
  const variables = { ...search, first: LATER_PAGE_SIZE, after };
  const query = useQuery(MatchesDocument, { variables, fetchPolicy: "network-only" });
  const page = query.error ? undefined : (query.data ?? query.previousData)?.graph?.search;
  if (page) return <MatchRows page={page} search={search} isLater />;
  return (
    <li>
      <Pending of={query} />
    </li>
  );
}
