import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { ChangeEffectsDocument, type EffectRowFragment } from "../api/generated/graphql";
import { ConceptLink } from "../ui/concepts";
import { Pending } from "../ui/states";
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
  const isLink = (kind === "EDGE" || kind === "MEMBERSHIP") && action !== "UPDATED";
  return (
    <div>
      <p>
        {VERBS[action]} the {EFFECT_NOUNS[kind][0]}{" "}
        <b>{concept ? <ConceptLink concept={{ ...concept, label: title }} /> : title}</b>
      </p>
      {!isLink && differences.length > 0 && (
        <table aria-label={title}>
          <thead>
            <tr>
              <th>Field</th>
              <th>Before</th>
              <th>After</th>
            </tr>
          </thead>
          <tbody>
            {differences.map(({ name, language, before, after }, index) => (
              <tr key={index}>
                <th scope="row">
                  {name} {language && <span className="badge">{language}</span>}
                </th>
                <Values values={before} others={after} Mark="del" />
                <Values values={after} others={before} Mark="ins" />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

/** One side of a difference. What the other side lacks is marked. */
function Values({ values, others, Mark }: { values: string[]; others: string[]; Mark: "del" | "ins" }): ReactNode {
  return (
    <td>
      {values.length === 0 && <span className="muted">none</span>}
      {values.map((value, index) => (
        <p key={index}>{others.includes(value) ? value : <Mark>{value}</Mark>}</p>
      ))}
    </td>
  );
}
