import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { ChangeEffectsDocument, type EffectRowFragment } from "../api/generated/graphql";
import { ConceptLink } from "../ui/concepts";
import { Pending } from "../ui/states";
import { Differences } from "./Differences";
import { EFFECT_NOUNS, extentText } from "./extent";

const VERBS = { CREATED: "Added", UPDATED: "Changed", DELETED: "Removed" };

/** What a change touched. That never changes, so each page is read once and the next is put below it. */
export function Effects({ changeId, after }: { changeId: string; after?: string | null }): ReactNode {
  const query = useQuery(ChangeEffectsDocument, { variables: { id: changeId, after }, fetchPolicy: "no-cache" });
  const [showsMore, setShowsMore] = useState(false);
  const change = query.data?.node?.__typename === "Change" ? query.data.node : undefined;
  const pageInfo = change?.effects.pageInfo;
  return (
    <>
      <div className="effects">
        <Pending of={query} />
        {change && !after && <p className="muted">It touched {extentText(change.extent)}.</p>}
        {change?.effects.nodes.map((effect, index) => (
          <Effect key={index} {...effect} />
        ))}
        {pageInfo?.hasNextPage && !showsMore && <button onClick={() => setShowsMore(true)}>Show more of it</button>}
      </div>
      {showsMore && <Effects changeId={changeId} after={pageInfo?.endCursor} />}
    </>
  );
}

function Effect({ kind, action, title, concept, differences }: EffectRowFragment): ReactNode {
  // The title says all that there is to a link that came or went.
  const isLink = (kind === "EDGE" || kind === "MEMBERSHIP" || kind === "TAG") && action !== "UPDATED";
  const [noun] = EFFECT_NOUNS[kind];
  return (
    <div>
      <p>
        {VERBS[action]} the {noun} <b>{concept ? <ConceptLink concept={{ ...concept, label: title }} /> : title}</b>
      </p>
      {!isLink && differences.length > 0 && <Differences title={title} differences={differences} />}
    </div>
  );
}
