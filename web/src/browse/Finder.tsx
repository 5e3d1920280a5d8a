import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { NavigationType, useLocation, useNavigationType, useSearchParams } from "react-router";
import type { ConceptDetailsFragment } from "../api/generated/graphql";
import { MAX_SEARCH_LENGTH } from "../api/limits";
import { type FirstMatchAction, Matches } from "./Matches";
import { SelectionBar } from "./selection/SelectionBar";
import { useSelection } from "./selection/useSelection";
import { Tree } from "./Tree";

interface FinderProps {
  /** The concept whose page is open. */
  openConcept?: ConceptDetailsFragment;
  /** Whether that concept is being read again, so that its path may be an old one. */
  isReading: boolean;
  addRoot?: () => void;
}

/** The search box, over its matches or else the tree. The search is kept in the URL, so that Back returns to it. */
export function Finder({ openConcept, isReading, addRoot }: FinderProps): ReactNode {
  const [params, setParams] = useSearchParams();
  const searchInUrl = params.get("q") ?? "";
  const byMeaningInUrl = params.has("meaning");
  // The URL changes a moment after the key is pressed, which is too late for a text box.
  const [typed, setTyped] = useState(searchInUrl);
  const [byMeaning, setByMeaning] = useState(byMeaningInUrl);
  const [firstMatchAction, setFirstMatchAction] = useState<FirstMatchAction>();
  const { key: visit } = useLocation();
  const navigation = useNavigationType();
  useEffect(() => {
    // Typing replaces the URL. Any other visit, such as Back, brings its own search.
    if (navigation === NavigationType.Replace) return;
    setTyped(searchInUrl);
    // Opening a match empties the search, and the next one should be of the same kind.
    if (searchInUrl) setByMeaning(byMeaningInUrl);
  }, [visit, navigation, searchInUrl, byMeaningInUrl]);

  function search(words: string, isByMeaning: boolean): void {
    setTyped(words);
    setByMeaning(isByMeaning);
    setFirstMatchAction(undefined);
    const next = new URLSearchParams();
    if (words) next.set("q", words);
    if (isByMeaning) next.set("meaning", "1");
    setParams(next, { replace: true });
  }

  const box = useRef<HTMLInputElement>(null);
  const tree = useRef<HTMLDivElement>(null);
  const text = typed.trim();
  function onKeyDown(event: KeyboardEvent): void {
    if (!["ArrowDown", "Enter"].includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (text) setFirstMatchAction(event.key === "Enter" ? "open" : "focus");
    else if (event.key === "ArrowDown") tree.current?.focus();
  }

  // Kept here, so that it outlasts a search.
  const selection = useSelection();
  function endSelection(): void {
    // The dialog, if there is one, has to go before anything else can take the focus.
    flushSync(selection.clear);
    (tree.current ?? box.current)?.focus();
  }

  const hasRow = openConcept && !openConcept.deprecated && !isReading;
  const trail = hasRow ? openConcept.paths[0].map(({ id }) => id) : [];

  return (
    <div className="finder">
      <input
        ref={box}
        type="search"
        aria-label="Search concepts"
        placeholder="Search concepts"
        maxLength={MAX_SEARCH_LENGTH}
        value={typed}
        onKeyDown={onKeyDown}
        onChange={({ target }) => search(target.value, byMeaning)}
      />
      <div className="row">
        <label className="check grow">
          <input type="checkbox" checked={byMeaning} onChange={({ target }) => search(typed, target.checked)} />
          By meaning
        </label>
        {addRoot && <button onClick={addRoot}>Add a root</button>}
      </div>
      <Matches
        text={text}
        mode={byMeaning ? "MEANING" : "TEXT"}
        openConcept={openConcept}
        firstMatchAction={firstMatchAction}
        onActionDone={() => setFirstMatchAction(undefined)}
        onLeave={() => box.current?.focus()}
      />
      {!text && <Tree scroller={tree} trail={trail} selection={selection} />}
      {selection.keys.size > 0 && <SelectionBar selection={selection} onEnd={endSelection} />}
    </div>
  );
}
