import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { MatchesDocument, type MatchKind, type NamedFragment, type SearchMode } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { pathText } from "../ui/concepts";
import { Pending } from "../ui/states";

const KIND_NAMES: Record<MatchKind, string> = {
  KEY: "Key",
  NOTATION: "Notation",
  PREFERRED_LABEL: "Label",
  ALTERNATIVE_LABEL: "Synonym",
  HIDDEN_LABEL: "Hidden label",
};

/** A search's filters and results. It can be kept to the branch of the concept that is open. */
export function Matches({ text, mode, open }: { text: string; mode: SearchMode; open?: NamedFragment }): ReactNode {
  const graph = useGraphKey();
  const [language, setLanguage] = useState("");
  const [isWithin, setWithin] = useState(false);
  const variables = {
    graph,
    text,
    mode,
    // A tag is looked up once enough of it has been typed.
    language: mode === "TEXT" ? /^[a-z]{2,3}\b/i.exec(language.trim())?.[0] : undefined,
    subtreeId: isWithin ? open?.id : undefined,
  };
  const query = useQuery(MatchesDocument, { variables, fetchPolicy: "network-only" });
  const edges = query.error ? undefined : (query.data ?? query.previousData)?.graph?.search.edges;
  return (
    <>
      {mode === "TEXT" && (
        <input
          aria-label="Only in this language"
          placeholder="Any language, or a tag such as de"
          value={language}
          onChange={({ target }) => setLanguage(target.value)}
        />
      )}
      {open && (
        <label className="check">
          <input type="checkbox" checked={isWithin} onChange={({ target }) => setWithin(target.checked)} />
          Only within {open.label}
        </label>
      )}
      {!edges && <Pending of={query} />}
      {edges?.length === 0 && <p className="muted">No concept matches.</p>}
      <ul className="matches">
        {edges?.map(({ match, node: { id, label, paths } }) => (
          <li key={id}>
            <Link to={graphPath(graph, `browse/${id}`)}>
              {label}
              {match && match.value !== label && (
                <small>
                  {KIND_NAMES[match.kind]}
                  {match.language && ` (${match.language})`}: {match.value}
                </small>
              )}
              <small>{pathText(paths[0].slice(0, -1))}</small>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
