import { useQuery } from "@apollo/client/react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { MatchesDocument, type NamedFragment, type SearchMode } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { counted } from "../ui/format";
import { Loading, QueryFailure } from "../ui/states";
import { useSettled } from "../ui/useSettled";
import { MatchRows, type Search } from "./MatchRows";

const FIRST_PAGE_SIZE = 20;
/** The start of a language tag, such as "pt" of "pt-BR". A search keeps to it once that much has been typed. */
const PRIMARY_LANGUAGE = /^[a-z]{2,3}\b/i;

/** What is to be done with the first match, as soon as there is one. */
export type FirstMatchAction = "open" | "focus";

interface ResultsProps {
  firstMatchAction?: FirstMatchAction;
  onActionDone: () => void;
  /** Called for Up on the first match, and for Escape. */
  onLeave: () => void;
}

interface MatchesProps extends ResultsProps {
  text: string;
  mode: SearchMode;
  openConcept?: NamedFragment;
}

/** A search's filters and results. It can be kept to the branch of the concept that is open. */
export function Matches({ text, mode, openConcept, ...rest }: MatchesProps): ReactNode {
  const graph = useGraphKey();
  const [language, setLanguage] = useState("");
  const [withDeprecated, setWithDeprecated] = useState(false);
  const [withinId, setWithinId] = useState<string>();
  const settled = useSettled(text);
  if (!text) return null;

  const isByText = mode === "TEXT";
  const search = {
    graph,
    text: settled,
    mode,
    language: isByText ? PRIMARY_LANGUAGE.exec(language.trim())?.[0] : undefined,
    subtreeId: withinId === openConcept?.id ? withinId : undefined,
    includeDeprecated: isByText && withDeprecated,
  };
  return (
    <>
      <div className="filters">
        {isByText && (
          <div className="row">
            <label className="check grow">
              <input
                type="checkbox"
                checked={withDeprecated}
                onChange={({ target }) => setWithDeprecated(target.checked)}
              />
              Deprecated too
            </label>
            <label className="check">
              Language
              <input placeholder="any" value={language} onChange={({ target }) => setLanguage(target.value)} />
            </label>
          </div>
        )}
        {isByText && language.trim().length > 1 && !search.language && (
          <small>Give the language as a tag, such as de. Until then, all are searched.</small>
        )}
        {openConcept && (
          <label className="check">
            <input
              type="checkbox"
              checked={withinId === openConcept.id}
              onChange={({ target }) => setWithinId(target.checked ? openConcept.id : undefined)}
            />
            <span className="clipped">Only within {openConcept.label}</span>
          </label>
        )}
      </div>
      {settled ? <Results search={search} isTyping={settled !== text} {...rest} /> : <Loading>Searching…</Loading>}
    </>
  );
}

function Results(props: ResultsProps & { search: Search; isTyping: boolean }): ReactNode {
  const { search, isTyping, firstMatchAction, onActionDone, onLeave } = props;
  const query = useQuery(MatchesDocument, {
    variables: { ...search, first: FIRST_PAGE_SIZE },
    fetchPolicy: "network-only",
  });
  const isSearching = isTyping || (!query.data && !query.error);
  // The last search's matches stay, dimmed, so that the list does not blink at each key.
  const page = query.error ? undefined : (query.data ?? query.previousData)?.graph?.search;

  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (!firstMatchAction || isSearching) return;
    const first = list.current?.querySelector("a");
    if (firstMatchAction === "open") first?.click();
    else first?.focus();
    onActionDone();
  }, [firstMatchAction, isSearching, onActionDone]);

  function onKeyDown(event: KeyboardEvent): void {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("a, button")];
    const focused = stops.indexOf(event.target as HTMLElement);
    if (event.key === "Escape" || (event.key === "ArrowUp" && focused <= 0)) onLeave();
    else if (event.key === "ArrowUp") stops[focused - 1].focus();
    else if (event.key === "ArrowDown") stops.at(focused + 1)?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <>
      {isSearching ? <Loading>Searching…</Loading> : <QueryFailure of={query} />}
      {!isSearching && page && (
        <p role="status" className="muted">
          {countText(page.totalCount, search.mode)}
        </p>
      )}
      <ul
        key={JSON.stringify(search)}
        ref={list}
        className="matches"
        aria-label="Matches"
        aria-busy={isSearching}
        onKeyDown={onKeyDown}
      >
        {page && <MatchRows page={page} search={search} />}
      </ul>
    </>
  );
}

function countText(count: number, mode: SearchMode): string {
  if (count === 0) return "No concept matches.";
  return mode === "MEANING" ? `The closest ${counted(count, "concept")}` : counted(count, "match", "matches");
}
