import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import {
  DescribeEntityDocument,
  ExtractConceptsDocument,
  type NamedEntityFragment,
  EntitiesNamedDocument,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { ConceptLink } from "../ui/concepts";
import { Confidence } from "../ui/Confidence";
import { shortened } from "../ui/format";
import { Empty, Failure, Pending } from "../ui/states";
import { Decision } from "./Decision";

type TextRange = { start: number; end: number };

const SHOWN_DESCRIPTION_LENGTH = 200;
/** The stylesheet has a tint for each depth up to this. */
const MAX_TINT_DEPTH = 4;

/** The concepts in one description. Give it a `key`, since its choices hold for that description only. */
export function Spans({ name, description }: { name: string; description: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useQuery(ExtractConceptsDocument, {
    variables: { input: { graph, name, description } },
    fetchPolicy: "no-cache",
  });
  // Apart from the model's answer, because this is read again after each change.
  const stored = useQuery(EntitiesNamedDocument, { variables: { graph, name }, fetchPolicy: "no-cache" });
  const [isAnother, setAnother] = useState(false);
  const [pointed, setPointed] = useState<TextRange>();

  const suggestions = query.data?.extractConcepts?.suggestions;
  const namesakes = stored.data?.graph?.entities.nodes;
  if (!suggestions) return <Pending of={query}>Reading the description…</Pending>;
  if (!namesakes) return <Pending of={stored} />;
  const warnings = query.data?.extractConcepts?.warnings ?? [];
  if (warnings.length > 0) return <Empty title="The description was not read">{warnings.join(" ")}</Empty>;
  if (suggestions.length === 0)
    return <Empty title="No concept was found">A description that says what the entity is works best.</Empty>;

  // An entity with no description takes this one. If each has another, approving would add a second entity, so ask.
  const entity =
    namesakes.find((other) => other.description === description) ?? namesakes.find((other) => !other.description);
  const mustChoose = canEdit && !entity && namesakes.length > 0 && !isAnother;
  const ownIds = entity?.concepts.nodes.map(({ id }) => id) ?? [];
  return (
    <section className="card stack" aria-label="Extracted concepts">
      {mustChoose && (
        <WhichEntity
          namesakes={namesakes}
          description={description}
          seenRevision={stored.data?.graph?.revision}
          onAnother={() => setAnother(true)}
        />
      )}
      <Highlighted text={description} spans={suggestions.map(({ span }) => span)} pointed={pointed} />
      <ol className="rows">
        {suggestions.map(({ id, span, confidence, concept }) => (
          <li
            key={id}
            onMouseEnter={() => setPointed(span)}
            onFocus={() => setPointed(span)}
            onMouseLeave={() => setPointed(undefined)}
          >
            <span className="grow">
              {span.text}
              <small>
                {concept ? (
                  <>
                    Known as <ConceptLink concept={concept} />
                  </>
                ) : (
                  "A new concept"
                )}
              </small>
            </span>
            <Confidence value={confidence} />
            {!mustChoose && (
              <Decision
                id={id}
                about={span.text}
                description={description}
                isInGraph={ownIds.includes(concept?.id ?? "")}
              />
            )}
          </li>
        ))}
      </ol>
      <p className="muted">A span that has been rejected is not suggested again.</p>
    </section>
  );
}

interface WhichEntityProps {
  namesakes: NamedEntityFragment[];
  description: string;
  seenRevision?: number;
  onAnother: () => void;
}

function WhichEntity({ namesakes, description, seenRevision, onAnother }: WhichEntityProps): ReactNode {
  const { run, busy, error } = useAction();
  const { name } = namesakes[0];
  return (
    <div className="notice stack" role="group" aria-label="Which entity">
      <p>The graph has “{name}” already, with another description. Say which entity is meant, and then decide.</p>
      {namesakes.map(({ id, description: old }) => (
        <div key={id} className="row">
          <q className="grow">{shortened(old ?? "", SHOWN_DESCRIPTION_LENGTH)}</q>
          <ActionButton
            inactive={busy}
            onClick={() => run(() => commit(DescribeEntityDocument, { id, description, seenRevision }))}
          >
            Replace this description
          </ActionButton>
        </div>
      ))}
      <div className="row end">
        <button onClick={onAnother}>Add a second entity</button>
      </div>
      <Failure error={error} />
    </div>
  );
}

/** The text is cut wherever a span starts or ends. A piece is darker the more spans it is in. */
function Highlighted({ text, spans, pointed }: { text: string; spans: TextRange[]; pointed?: TextRange }): ReactNode {
  const spanEdges = spans.flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, text.length, ...spanEdges])].sort((one, other) => one - other);
  return (
    <p className="passage">
      {cuts.slice(0, -1).map((from, index) => {
        const covers = (span?: TextRange): boolean => span !== undefined && span.start <= from && from < span.end;
        const depth = spans.filter(covers).length;
        const piece = text.slice(from, cuts[index + 1]);
        return depth === 0 ? (
          piece
        ) : (
          <mark key={from} data-depth={Math.min(depth, MAX_TINT_DEPTH)} data-pointed={covers(pointed)}>
            {piece}
          </mark>
        );
      })}
    </p>
  );
}
