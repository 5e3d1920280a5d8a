import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { NavigationType, useLocation, useNavigationType, useSearchParams } from "react-router";
import type { ConceptDetailsFragment } from "../api/generated/graphql";
import { Matches, type Wish } from "./Matches";
import { Tree } from "./Tree";

interface FinderProps {
  /** The concept whose page is open. */
  open?: ConceptDetailsFragment;
  /** While it is being read again, its path may be an old one. */
  isReading: boolean;
  addRoot?: () => void;
}

/** The search box, over its matches or else the tree. The search is kept in the URL, so that Back returns to it. */
export function Finder({ open, isReading, addRoot }: FinderProps): ReactNode {
  const [params, setParams] = useSearchParams();
  const asked = params.get("q") ?? "";
  // The URL changes a moment after the key is pressed, which is too late for a text box.
  const [typed, setTyped] = useState(asked);
  const [byMeaning, setByMeaning] = useState(params.has("meaning"));
  const [wish, setWish] = useState<Wish>();
  const { key: visit } = useLocation();
  const navigation = useNavigationType();
  useEffect(() => {
    if (navigation !== NavigationType.Replace) setTyped(asked);
  }, [visit, navigation, asked]);

  function search(q: string, meaning: boolean): void {
    setTyped(q);
    setByMeaning(meaning);
    setWish(undefined);
    setParams({ ...(q && { q }), ...(meaning && { meaning: "1" }) }, { replace: true });
  }

  const box = useRef<HTMLInputElement>(null);
  const tree = useRef<HTMLDivElement>(null);
  const text = typed.trim();
  function onKeyDown(event: KeyboardEvent): void {
    if (!["ArrowDown", "Enter"].includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (text) setWish(event.key === "Enter" ? "open" : "focus");
    else if (event.key === "ArrowDown") tree.current?.focus();
  }

  return (
    <div className="finder">
      <input
        ref={box}
        type="search"
        aria-label="Search concepts"
        placeholder="Search concepts"
        maxLength={200}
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
        open={open}
        wish={wish}
        onWishEnded={() => setWish(undefined)}
        onLeave={() => box.current?.focus()}
      />
      {!text && (
        <Tree scroller={tree} trail={open && !open.deprecated && !isReading ? open.paths[0].map(({ id }) => id) : []} />
      )}
    </div>
  );
}
