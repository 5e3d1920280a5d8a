import type { ReactNode } from "react";
import type { NamedFragment, TermAnswerFragment } from "../api/generated/graphql";
import { Breadcrumbs, ConceptLink } from "../ui/concepts";
import { DISMISSAL_EFFECT } from "./kinds";

/** A term is new, or already there, or not ours. */
export type Answer = Extract<TermAnswerFragment, { label: string }>;

/** What the graph would look like around the term, once this answer is approved. */
export function TermAnswer({ answer }: { answer: Answer }): ReactNode {
  switch (answer.__typename) {
    case "ParentSuggestion":
      return <Placement {...answer} />;
    case "SynonymSuggestion":
      return <Synonym {...answer} />;
    case "DismissalSuggestion":
      return <p className="placement grow">{DISMISSAL_EFFECT}</p>;
  }
}

/** The term where it would stand: under the path to its parent, among the siblings that it most resembles. */
function Placement({ label, path, similarSiblings }: Answer & { __typename: "ParentSuggestion" }): ReactNode {
  return (
    <div className="placement grow">
      {path.length > 0 ? <Breadcrumbs path={path} /> : <span className="muted">The parent has been deleted.</span>}
      <ul>
        <li>
          <mark>{label}</mark>
        </li>
        {similarSiblings.map((sibling) => (
          <li key={sibling.id}>
            <ConceptLink concept={sibling} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function Synonym({ label, path }: Answer & { __typename: "SynonymSuggestion" }): ReactNode {
  return (
    <div className="placement grow">
      {path.length > 0 ? <Breadcrumbs path={path} /> : <span className="muted">The concept has been deleted.</span>}
      <p className="muted">
        also called <mark>{label}</mark>
      </p>
    </div>
  );
}

export function Duplicates({ concepts }: { concepts: NamedFragment[] }): ReactNode {
  return concepts.map((concept) => (
    <p key={concept.id} className="notice">
      The graph already has <ConceptLink concept={concept} />. This may be a duplicate.
    </p>
  ));
}
