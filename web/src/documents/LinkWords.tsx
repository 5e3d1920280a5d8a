import { type ReactNode, useState } from "react";
import { type MarkedMentionFragment, ResetMentionDocument, SetMentionDocument } from "../api/generated/graphql";
import { MAX_SEARCH_LENGTH } from "../api/limits";
import { GoAhead, MeanwhileNotice } from "../editing/MeanwhileNotice";
import { useSeen } from "../editing/useSeen";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { EntityPicker, pickedEntity } from "../ui/EntityPicker";
import { shortened } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { Meaning, targetOf } from "./Meaning";
import { placesOf, type TextRange } from "./parts";

const KINDS = { concept: "A concept", entity: "An entity", nothing: "Nothing", automatic: "Automatic" };
const SHOWN_WORDS_LENGTH = 60;
const CONTEXT_LENGTH = 40;
const LISTED_PLACES = 50;

interface LinkWordsProps {
  documentId: string;
  /** What the page shows. */
  shown: { text: string; mentions: MarkedMentionFragment[]; seenRevision: number };
  part: TextRange;
  /** Absent if nothing is selected. The words are then typed. */
  range?: TextRange;
  onLinked: (start: number) => void;
  onClose: () => void;
}

/** Says what some words name. */
export function LinkWords({ documentId, shown, part, range: given, onLinked, onClose }: LinkWordsProps): ReactNode {
  const [opened] = useState(shown);
  const seen = useSeen(shown, shown);
  const { text, mentions, seenRevision } = seen.current;
  const [found, setFound] = useState<TextRange>();
  const range = given ?? found;

  const within = (all: MarkedMentionFragment[]): MarkedMentionFragment[] =>
    all.filter(({ span }) => range && span.start < range.end && range.start < span.end);
  const meaningIn = (all: MarkedMentionFragment[]): string =>
    JSON.stringify(within(all).map((mention) => [mention.span, targetOf(mention).page]));
  const [kind, setKind] = useState(within(mentions).at(0)?.entity ? "entity" : "concept");
  const words = range && opened.text.slice(range.start, range.end);
  const hasMoved = range !== undefined && text.slice(0, range.end) !== opened.text.slice(0, range.end);
  const meanings = within(mentions).map((mention) => (
    <p key={mention.span.start}>
      Now <Meaning of={mention} />
    </p>
  ));

  async function save(field: ReadField): Promise<void> {
    if (!range) throw new Error("Choose a place in the text first.");
    const input = {
      documentId,
      ...range,
      ...(kind === "concept" && { conceptId: picked(field("concept")) }),
      ...(kind === "entity" && { entityId: pickedEntity(field("entity")) }),
      seenRevision,
    };
    await seen.save(() => commitUndoable(kind === "automatic" ? ResetMentionDocument : SetMentionDocument, { input }));
    onLinked(range.start);
  }

  return (
    <FormDialog
      title={given && words ? `Link “${shortened(words, SHOWN_WORDS_LENGTH)}”` : "Link words"}
      verb="Save"
      disabled={hasMoved}
      submit={save}
      onClose={onClose}
    >
      {!given && <FindWords text={opened.text} part={part} chosen={found} onChoose={setFound} />}
      {hasMoved ? (
        <MeanwhileNotice title="The text has been edited meanwhile">
          <p>These words may no longer stand where they did. Cancel, and choose them again.</p>
        </MeanwhileNotice>
      ) : meaningIn(mentions) !== meaningIn(opened.mentions) ? (
        <MeanwhileNotice title="What these words name has changed meanwhile" news={meaningIn(mentions)}>
          {meanings.length > 0 ? meanings : <p>Now they name nothing.</p>}
          <GoAhead key={meaningIn(mentions)} />
        </MeanwhileNotice>
      ) : (
        meanings
      )}
      <div className="row" role="radiogroup" aria-label="The words name">
        {Object.entries(KINDS).map(([value, title]) => (
          <label key={value} className="check">
            <input type="radio" name="kind" checked={kind === value} onChange={() => setKind(value)} />
            {title}
          </label>
        ))}
      </div>
      {kind === "concept" && <ConceptPicker name="concept" label="Concept" autoFocus={Boolean(given)} />}
      {kind === "entity" && <EntityPicker name="entity" label="Entity" autoFocus={Boolean(given)} />}
      {kind === "nothing" && (
        <p className="muted">These words will have no span, even if they are a name in the graph.</p>
      )}
      {kind === "automatic" && <p className="muted">Any correction of these words is taken back.</p>}
    </FormDialog>
  );
}

interface FindWordsProps {
  text: string;
  part: TextRange;
  chosen?: TextRange;
  onChoose: (place?: TextRange) => void;
}

/** For those who cannot select text, as with a keyboard alone. */
function FindWords({ text, part, chosen, onChoose }: FindWordsProps): ReactNode {
  const [places, setPlaces] = useState<TextRange[]>();
  function find(words: string): void {
    const found = placesOf(words, text, part);
    setPlaces(words.trim() ? found : undefined);
    onChoose(found.length === 1 ? found[0] : undefined);
  }
  return (
    <>
      <Field label="Words, as the text has them">
        <input type="search" required maxLength={MAX_SEARCH_LENGTH} onChange={({ target }) => find(target.value)} />
      </Field>
      <div className="options places" role="radiogroup" aria-label="Places" hidden={!places?.length}>
        {places?.slice(0, LISTED_PLACES).map(({ start, end }) => (
          <label key={start}>
            <input
              type="radio"
              name="place"
              checked={start === chosen?.start}
              onChange={() => onChoose({ start, end })}
            />
            <span className="grow">
              {text.slice(Math.max(0, start - CONTEXT_LENGTH), start)}
              <mark>{text.slice(start, end)}</mark>
              {text.slice(end, end + CONTEXT_LENGTH)}
            </span>
          </label>
        ))}
      </div>
      {places?.length === 0 && <p className="muted">The text on the page does not have these words.</p>}
      {places && places.length > LISTED_PLACES && (
        <p className="muted">
          These are the first {LISTED_PLACES} of {places.length.toLocaleString()} places. Select a later one in the
          text.
        </p>
      )}
    </>
  );
}
