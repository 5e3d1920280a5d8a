import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  LinkDocumentDocument,
  TagDocumentDocument,
  UnlinkDocumentDocument,
  type WholeDocumentFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { Decision } from "../suggest/Decision";
import { ActionButton } from "../ui/ActionButton";
import { ConceptPicker, excluding, picked } from "../ui/ConceptPicker";
import { ConceptLink, nameOf } from "../ui/concepts";
import { Confidence } from "../ui/Confidence";
import { FormDialog } from "../ui/FormDialog";
import { Failure, Pending } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";

const SUGGESTED_TAGS = 8;
/** Below this, only the best answer is worth a look. */
const LOWEST_SHOWN_CONFIDENCE = 0.05;

/** A document's concepts, and those that the tagger suggests. */
export function DocumentTags({ document }: { document: WholeDocumentFragment }): ReactNode {
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const concepts = document.concepts.nodes;
  const [isAdding, setAdding] = useState(false);
  // The model reads the whole text, so it is asked unbidden only where tags are missing. Each asking has a number.
  const [asking, setAsking] = useState(canEdit && concepts.length === 0 ? 1 : 0);
  const link = (mutation: typeof LinkDocumentDocument, conceptId: string): Promise<unknown> =>
    commitUndoable(mutation, { input: { documentId: document.id, conceptId } });

  return (
    <section className="card stack" aria-label="Concepts">
      <h2>Concepts</h2>
      {concepts.length === 0 && <p className="muted">This document is untagged.</p>}
      <ul className="chips" aria-label="Its concepts" hidden={concepts.length === 0}>
        {concepts.map((concept) => (
          <li key={concept.id}>
            <ConceptLink concept={concept} />
            {canEdit && (
              <ActionButton
                aria-label={`Remove ${nameOf(concept)}`}
                inactive={busy}
                onClick={() => run(() => link(UnlinkDocumentDocument, concept.id))}
              >
                ×
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
      <Failure error={error} />
      <div className="row">
        {canEdit && <button onClick={() => setAdding(true)}>Add a concept</button>}
        <button onClick={() => setAsking(asking + 1)}>{asking > 0 ? "Suggest again" : "Suggest tags"}</button>
      </div>
      {asking > 0 && <SuggestedTags key={asking} document={document} />}
      {isAdding && (
        <FormDialog
          title="Add a concept"
          verb="Add"
          submit={async (field) => link(LinkDocumentDocument, picked(field("concept")))}
          onClose={() => setAdding(false)}
        >
          <ConceptPicker
            name="concept"
            label="Concept"
            objection={excluding(concepts, "The document has it already.")}
          />
        </FormDialog>
      )}
    </section>
  );
}

function SuggestedTags({ document }: { document: WholeDocumentFragment }): ReactNode {
  const input = { graph: useGraphKey(), documentId: document.id, limit: SUGGESTED_TAGS };
  const query = useQuery(TagDocumentDocument, { variables: { input }, fetchPolicy: "no-cache" });
  const tagging = query.data?.tagDocument;
  if (!tagging) return <Pending of={query}>Reading the text…</Pending>;
  const shown = tagging.suggestions.filter(
    ({ confidence }, index) => index === 0 || confidence >= LOWEST_SHOWN_CONFIDENCE,
  );
  return (
    <div>
      <h3>Suggested tags</h3>
      {!tagging.calibrated && <small>The confidences have not been measured on this graph’s documents.</small>}
      {tagging.suggestions.length === 0 && <p className="muted">None was found.</p>}
      <ol className="rows" aria-label="Suggested tags">
        {shown.map(
          ({ id, concept, confidence }) =>
            concept && (
              <li key={id}>
                <span className="grow">
                  <ConceptLink concept={concept} />
                </span>
                <Confidence value={confidence} />
                <Decision
                  id={id}
                  about={nameOf(concept)}
                  isInGraph={document.concepts.nodes.some((own) => own.id === concept.id)}
                />
              </li>
            ),
        )}
      </ol>
    </div>
  );
}
