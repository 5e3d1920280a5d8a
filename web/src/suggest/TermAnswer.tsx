import type { ReactNode } from "react";
import type { NamedFragment, TermAnswerFragment } from "../api/generated/graphql";
import { Breadcrumbs, ConceptLink } from "../ui/concepts";
import { AdoptedChildren, type Adoption } from "./adoption";
import { DISMISSAL_EFFECT } from "./kinds";

/** A term is new, or already there, or not ours. */
export type Answer = Extract<TermAnswerFragment, { label: string }>;

/** What the graph would look like around the term, once this answer is approved. */
export function TermAnswer({ answer, adoption }: { answer: Answer; adoption: Adoption }): ReactNode {
  switch (answer.__typename) {
    case "ParentSuggestion":
      return <Placement answer={answer} adoption={adoption} />;
    case "SynonymSuggestion":
      return <Synonym {...answer} />;
    case "DismissalSuggestion":
      return <p className="placement grow">{DISMISSAL_EFFECT}</p>;
  }
}

/** The term where it would stand: under the path to its parent, over what it adopts, and among the siblings that it most resembles. */
function Placement({
  answer,
  adoption,
}: {
  answer: Answer & { __typename: "ParentSuggestion" };
  adoption: Adoption;
}): ReactNode {
  const { label, path, termPath, atTop, adopts, similarSiblings } = answer;
  const siblings = similarSiblings.filter(({ id }) => !adopts.some((child) => child.id === id));
  const family = (
    <ul>
      <li>
        <mark>{label}</mark>
        <AdoptedChildren of={answer} adoption={adoption} />
      </li>
      {siblings.map((sibling) => (
        <li key={sibling.id}>
          <ConceptLink concept={sibling} />
        </li>
      ))}
    </ul>
  );
  const withoutPath = atTop || termPath.length > 0 ? "At the top of the taxonomy" : "The parent has been deleted.";
  return (
    <div className="placement grow">
      {path.length > 0 ? <Breadcrumbs path={path} /> : <span className="muted">{withoutPath}</span>}
      {/* Each term that awaits approval wraps all that is below it. */}
      {termPath.reduceRight(
        (below, term) => (
          <ul>
            <li>
              {term} <span className="muted">awaits approval</span>
              {below}
            </li>
          </ul>
        ),
        family,
      )}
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

interface DuplicatesProps {
  concepts: NamedFragment[];
  /** The control that makes the term another name for one of them. */
  sameAs?: (concept: NamedFragment) => ReactNode;
}

export function Duplicates({ concepts, sameAs }: DuplicatesProps): ReactNode {
  return concepts.map((concept) => (
    <div key={concept.id} className="notice row">
      <p className="grow">
        The graph already has <ConceptLink concept={concept} />. This may be a duplicate.
      </p>
      {sameAs?.(concept)}
    </div>
  ));
}
