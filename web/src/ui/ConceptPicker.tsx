import { skipToken, useQuery } from "@apollo/client/react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { readOnce } from "../api/client";
import { KeyOfTargetDocument, type NamedFragment, SearchDocument } from "../api/generated/graphql";
import { MAX_SEARCH_LENGTH } from "../api/limits";
import { useGraphKey } from "../api/routes";
import { clearMatch } from "./clear-match";
import { nameOf, namerAmong, pathText } from "./concepts";
import { Field, useHoldSubmit } from "./forms";
import { Loading, Pending } from "./states";
import { useSettled } from "./useSettled";

/** Why a concept cannot be chosen, given the concepts on a path from a root down to it. Undefined if it can. */
export type Objection = (concept: NamedFragment, path: NamedFragment[]) => string | undefined;

/** Objects to just these concepts. */
export function excluding(concepts: { id: string }[], reason: string): Objection {
  return (concept) => (concepts.some(({ id }) => id === concept.id) ? reason : undefined);
}

export interface PickerProps {
  name: string;
  label: string;
  /** The paths to the concepts that are listed until something is typed. The first starts out as the choice. */
  offered?: NamedFragment[][];
  objection?: Objection;
  /** For one that is not the first control of its dialog. */
  autoFocus?: boolean;
  /** The key of the graph to search, if that is not the page's. */
  graph?: string;
}

export interface Match {
  node: NamedFragment & { paths: NamedFragment[][] };
  match?: { value: string } | null;
}

export interface Search {
  query: { error?: Error; loading: boolean; data?: unknown; refetch: () => Promise<unknown> };
  /** Absent until they have come. */
  matches?: Match[];
}

/** What a `Picker` chooses among. */
interface Stock {
  nouns: [one: string, several: string];
  /** An empty text is not searched for. */
  useSearch: (graph: string, text: string) => Search;
}

function useConceptSearch(graph: string, text: string): Search {
  const query = useQuery(
    SearchDocument,
    text ? { variables: { graph, text }, fetchPolicy: "network-only" } : skipToken,
  );
  return { query, matches: query.data?.graph?.search.edges };
}

export function ConceptPicker(props: PickerProps): ReactNode {
  return <Picker {...props} nouns={["concept", "concepts"]} useSearch={useConceptSearch} />;
}

const endOf = (path: NamedFragment[]): NamedFragment => path[path.length - 1];

/**
 * A search whose matches are the radio buttons of the form field `name`. It chooses only what the text leaves no doubt
 * of, and only the person changes a choice. What is typed is never dropped: the form waits for the matches, and is not
 * submitted until one that is allowed is chosen.
 */
export function Picker({ nouns: [noun, plural], useSearch, ...props }: PickerProps & Stock): ReactNode {
  const graphOfPage = useGraphKey();
  const { name, label, offered = [], objection, autoFocus, graph = graphOfPage } = props;
  const [typed, setTyped] = useState("");
  const text = typed.trim();
  const settled = useSettled(text);
  const { query, matches } = useSearch(graph, settled);
  const found = text && text === settled ? matches : undefined;
  const isSearching = Boolean(text) && !found && (text !== settled || !query.error);
  const paths = text ? (found ?? []).map(({ node }) => node.paths[0]) : offered;
  const rows = paths.map((path) => ({ path, concept: endOf(path), reason: objection?.(endOf(path), path) }));
  const nameInList = namerAmong(paths, pathText);

  // Settled by the first list for each text, so that a later list cannot move it. Null if that list left a doubt.
  const [choice, choose] = useState<NamedFragment | null>();
  if (choice === undefined && found) choose(clearMatch(text, found) ?? null);
  if (choice === undefined && !text) choose(rows.at(0)?.concept ?? null);
  const chosenIndex = rows.findIndex(({ concept }) => concept.id === choice?.id);

  function findProblem(): string {
    if (isSearching) return "";
    if (text && !found) return "The search failed. Retry it, or clear this field.";
    if (chosenIndex >= 0) return rows[chosenIndex].reason ?? "";
    if (choice) return `“${nameOf(choice)}” is no longer among the matches. Choose again.`;
    if (!text) return "";
    return rows.length > 0 ? "Choose one of the matches." : `No ${noun} matches.`;
  }
  const problem = findProblem();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.setCustomValidity(problem), [problem]);
  useHoldSubmit(isSearching);

  const list = useRef<HTMLDivElement>(null);
  function onKeyDown(event: KeyboardEvent): void {
    if (!["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    const next =
      event.key === "ArrowDown"
        ? rows.findIndex(({ reason }, index) => !reason && index > chosenIndex)
        : rows.findLastIndex(({ reason }, index) => !reason && index < chosenIndex);
    if (next < 0) return;
    choose(rows[next].concept);
    list.current?.children[next].scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      <Field label={label}>
        <input
          ref={input}
          type="search"
          data-autofocus={autoFocus ? true : undefined}
          placeholder={`Search ${plural}`}
          maxLength={MAX_SEARCH_LENGTH}
          value={typed}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setTyped(target.value);
            if (target.value.trim() !== text) choose(undefined);
          }}
        />
      </Field>
      <div className="choices">
        <div ref={list} role="radiogroup" aria-label="Matches" aria-busy={isSearching}>
          {rows.map(({ path, concept, reason }, index) => (
            <label key={concept.id}>
              <input
                type="radio"
                name={name}
                value={concept.id}
                disabled={Boolean(reason)}
                checked={index === chosenIndex && !reason}
                onChange={() => choose(concept)}
              />
              <span className="grow">
                {nameInList(path, concept)} <small>{pathText(path.slice(0, -1))}</small>
                {reason && <small className="objection">{reason}</small>}
              </span>
            </label>
          ))}
        </div>
        {isSearching ? <Loading>Searching…</Loading> : text && <Pending of={query} />}
      </div>
      <p role="status" className="muted">
        {chosenIndex < 0 && !query.error && problem}
      </p>
    </>
  );
}

/** The id that a `ConceptPicker` holds, for a form that cannot do without one. */
export function picked(id: string): string {
  if (!id) throw new Error("Choose a concept first.");
  return id;
}

/** Like `picked`, but the concept's key. */
export async function pickedKey(id: string): Promise<string> {
  const { node } = await readOnce(KeyOfTargetDocument, { id: picked(id) });
  if (node?.__typename !== "Concept") throw new Error("That concept has been deleted. Choose another.");
  return node.key;
}
