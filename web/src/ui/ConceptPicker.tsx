import { skipToken, useQuery } from "@apollo/client/react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { type NamedFragment, SearchDocument } from "../api/generated/graphql";
import { MAX_SEARCH_LENGTH } from "../api/limits";
import { useGraphKey } from "../api/routes";
import { pathText } from "./concepts";
import { Field, useHoldSubmit } from "./forms";
import { Loading, Pending } from "./states";
import { useSettled } from "./useSettled";

interface ConceptPickerProps {
  name: string;
  label: string;
  /** The paths to the concepts that are listed until something is typed. */
  offered?: NamedFragment[][];
  /** Whether a match may be picked, given its path from a root. Others are not listed. */
  accepts?: (path: NamedFragment[]) => boolean;
}

const idOf = (path: NamedFragment[]): string => path[path.length - 1].id;

/**
 * A search whose matches are the radio buttons of the form field `name`. The first is chosen until another is. What is
 * typed is never dropped: the form waits for the matches, and is not submitted if there are none.
 */
export function ConceptPicker({ name, label, offered = [], accepts = () => true }: ConceptPickerProps): ReactNode {
  const graph = useGraphKey();
  const [typed, setTyped] = useState("");
  const [chosenId, choose] = useState<string>();
  const text = typed.trim();
  const settled = useSettled(text);
  const query = useQuery(
    SearchDocument,
    settled ? { variables: { graph, text: settled }, fetchPolicy: "network-only" } : skipToken,
  );
  const found = text === settled ? query.data?.graph?.search.nodes.map(({ paths }) => paths[0]) : undefined;
  const isSearching = Boolean(text) && !found && (text !== settled || !query.error);
  const paths = (text ? (found ?? []) : offered).filter(accepts);
  const chosenIndex = chosenId ? paths.findIndex((path) => idOf(path) === chosenId) : 0;

  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const isUnmatched = Boolean(text) && !isSearching && !(chosenIndex in paths);
  useLayoutEffect(() => {
    input.current?.setCustomValidity(isUnmatched ? "Choose one of the matches, or clear this field." : "");
  }, [isUnmatched]);
  useHoldSubmit(isSearching);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = chosenIndex + step;
    if (!(next in paths)) return;
    choose(idOf(paths[next]));
    list.current?.children[next].scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      <Field label={label}>
        <input
          ref={input}
          type="search"
          placeholder="Search concepts"
          maxLength={MAX_SEARCH_LENGTH}
          value={typed}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setTyped(target.value);
            choose(undefined);
          }}
        />
      </Field>
      <div className="choices">
        <div ref={list} role="radiogroup" aria-label="Matches" aria-busy={isSearching}>
          {paths.map((path, index) => (
            <label key={idOf(path)}>
              <input
                type="radio"
                name={name}
                value={idOf(path)}
                checked={index === chosenIndex}
                onChange={() => choose(idOf(path))}
              />
              <span className="grow">
                {path[path.length - 1].label} <small>{pathText(path.slice(0, -1))}</small>
              </span>
            </label>
          ))}
        </div>
        {isSearching ? <Loading>Searching…</Loading> : text && <Pending of={query} />}
        {text && found && paths.length === 0 && (
          <p role="status" className="muted">
            {found.length === 0 ? "No concept matches." : "No concept that can be chosen here matches."}
          </p>
        )}
      </div>
    </>
  );
}

/** The id that a `ConceptPicker` holds, for a form that cannot do without one. */
export function picked(id: string): string {
  if (!id) throw new Error("Choose a concept first.");
  return id;
}
