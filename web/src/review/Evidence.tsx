import type { ReactNode } from "react";
import type { QueuedFragment } from "../api/generated/graphql";
import { kindName, languageName } from "../browse/text-names";
import { FilingPlace } from "../classify/Filings";
import { MappingEvidence } from "../crosswalks/MappingEvidence";
import { NameEvidence, RelationEvidence, TermUsage } from "../documents/DocumentEvidence";
import { TagEvidence } from "../documents/TagEvidence";
import type { Adoption } from "../suggest/adoption";
import { Duplicates, TermAnswer } from "../suggest/TermAnswer";
import { ignoringDoubleClick } from "../ui/clicks";
import { ConceptLink, nameOf, pathText } from "../ui/concepts";
import { counted, shortened } from "../ui/format";

/** How many characters are shown on each side of an extracted span. */
const CONTEXT_LENGTH = 200;
const SHOWN_DESCRIPTION_LENGTH = 600;
const LISTED_ENTITIES = 8;

interface EvidenceProps {
  item: QueuedFragment;
  adoption: Adoption;
  /** Absent if the suggestion cannot be overruled with "same as". */
  onSameAs?: (conceptId: string) => void;
}

/** What a reviewer needs to judge a suggestion, which depends on its kind. */
export function Evidence({ item, adoption, onSameAs }: EvidenceProps): ReactNode {
  if (item.__typename === "MemberSuggestion") {
    return item.mentions.nodes.map(({ before, span, after }, index) => (
      <p key={index}>
        {before}
        <mark>{span.text}</mark>
        {after}
      </p>
    ));
  }
  if (item.__typename === "ConceptSuggestion") {
    const text = item.description ?? item.review?.entity?.description ?? "";
    const { start, end } = item.span;
    // The description may have been edited since.
    if (text.slice(start, end) !== item.span.text) return <p>It was found as “{item.span.text}”.</p>;
    return (
      <p>
        {text.slice(Math.max(0, start - CONTEXT_LENGTH), start)}
        <mark>{item.span.text}</mark>
        {text.slice(end, end + CONTEXT_LENGTH)}
      </p>
    );
  }
  if (item.__typename === "FilingSuggestion") {
    const { key, description } = item.entity ?? {};
    return (
      <>
        {key && <code className="muted">{key}</code>}
        {description && <p className="muted description">{shortened(description, SHOWN_DESCRIPTION_LENGTH)}</p>}
        {item.review?.status === "PENDING" && <FilingPlace path={item.path} />}
      </>
    );
  }
  if (item.__typename === "TextSuggestion") {
    return (
      <>
        <p className="muted">{pathText(item.path)}</p>
        <h3>
          {kindName(item.kind)} in {languageName(item.language)}
        </h3>
        <p className="description" lang={item.language}>
          {item.value}
        </p>
      </>
    );
  }
  if (item.__typename === "MappingSuggestion") return <MappingEvidence item={item} />;
  if (item.__typename === "TagSuggestion") return <TagEvidence item={item} />;
  if (item.__typename === "EntitySuggestion") return <NameEvidence item={item} />;
  if (item.__typename === "RelationSuggestion") return <RelationEvidence item={item} />;
  // All that follows is about the graph as it is before an approval.
  if (item.review?.status !== "PENDING") return item.definition && <p className="muted">{item.definition}</p>;
  const placement = item.__typename === "ParentSuggestion" ? item : undefined;
  return (
    <>
      {item.definition && <p className="muted">{item.definition}</p>}
      {placement?.replacesParent && (
        <p>
          It is now under <ConceptLink concept={placement.replacesParent} />.
        </p>
      )}
      <Duplicates
        concepts={placement?.likelyDuplicates ?? []}
        sameAs={(concept) =>
          onSameAs && (
            <button onClick={ignoringDoubleClick(() => onSameAs(concept.id))}>Same as {nameOf(concept)}</button>
          )
        }
      />
      <TermAnswer answer={item} adoption={adoption} />
      {"usage" in item && item.usage && <TermUsage usage={item.usage} />}
      <UnfitEntities entities={placement?.entities ?? []} />
      {item.spellings.length > 0 && (
        <p>
          The list also spells it {item.spellings.map((spelling) => `“${spelling}”`).join(", ")}.
          {item.__typename !== "DismissalSuggestion" &&
            " Approving keeps each spelling, and hides misspellings from readers."}
        </p>
      )}
    </>
  );
}

/** The entities that showed a concept to be missing. */
function UnfitEntities({ entities }: { entities: { id: string; name: string }[] }): ReactNode {
  if (entities.length === 0) return null;
  return (
    <div>
      <h3>For {counted(entities.length, "entity", "entities")} that no concept fits</h3>
      <p className="muted">Approving creates the concept, and files those that are still unfiled under it.</p>
      <ul>
        {entities.slice(0, LISTED_ENTITIES).map(({ id, name }) => (
          <li key={id} className="clipped">
            {name}
          </li>
        ))}
        {entities.length > LISTED_ENTITIES && <li className="muted">and {entities.length - LISTED_ENTITIES} more</li>}
      </ul>
    </div>
  );
}
