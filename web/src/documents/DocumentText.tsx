import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { refresh } from "../api/client";
import { type MarkedMentionFragment, ResetMentionDocument, SetMentionDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { CommandButtons } from "../review/CommandButtons";
import { type Commands, useKeys } from "../review/useKeys";
import { ActionButton } from "../ui/ActionButton";
import { Failure } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";
import { LinkWords } from "./LinkWords";
import { MarkedText } from "./MarkedText";
import { Meaning, targetOf } from "./Meaning";
import { partsOf, type TextRange } from "./parts";
import { selectionIn } from "./selection";
import { useMentions } from "./useMentions";

interface DocumentTextProps {
  documentId: string;
  text: string;
  /** The graph's, when the text was read. */
  revision: number;
}

/** A document's text with its spans, and the means to correct them. */
export function DocumentText({ documentId, text, revision }: DocumentTextProps): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { canEdit } = useAccess();
  const { run, error } = useAction();
  const passage = useRef<HTMLDivElement>(null);
  /** With no range, the dialog asks for the words. */
  const [linking, setLinking] = useState<{ range?: TextRange }>();

  const asked = useSearchParams()[0].get("at") ?? "";
  const [arrivedAt] = useState(/^\d+$/.test(asked) ? Number(asked) : undefined);
  // A new object for each move, even to the same place. The URL follows too slowly for a run of keys.
  const [place, setPlace] = useState({ at: arrivedAt });
  const { at } = place;
  function moveTo(at: number): void {
    setPlace({ at });
    void navigate({ search: `?at=${at}` }, { replace: true });
  }

  const parts = useMemo(() => partsOf(text), [text]);
  const partIndex = parts.findLastIndex(({ start }) => start <= (at ?? 0));
  const part = parts[partIndex];
  const { reading, error: readingError } = useMentions(documentId, part);
  const isRead = reading !== undefined;
  // The text and its mentions are read apart, so after an edit one is ahead for a moment.
  const mentions = reading?.mentions.filter(({ span }) => text.startsWith(span.text, span.start)) ?? [];
  const seenRevision = Math.min(revision, reading?.revision ?? revision);
  const current = mentions.find(({ span }) => at !== undefined && span.start <= at && at < span.end);

  useEffect(() => {
    if (place.at === undefined || !isRead) return;
    const marked = passage.current?.querySelector<HTMLElement>("[aria-current=true], mark");
    if (marked === document.activeElement) return;
    marked?.focus({ preventScroll: true });
    marked?.scrollIntoView({ block: place.at === arrivedAt ? "center" : "nearest" });
  }, [place, arrivedAt, isRead, current?.span.start]);

  function turnTo(index: number): void {
    moveTo(parts[index].start);
    passage.current?.closest("section")?.scrollIntoView();
  }
  function open(mention: MarkedMentionFragment): void {
    void navigate(graphPath(graph, targetOf(mention).page));
  }
  function correct({ span: { start, end } }: MarkedMentionFragment): void {
    setLinking({ range: { start, end } });
  }
  function send(mutation: typeof ResetMentionDocument, { span: { start, end } }: MarkedMentionFragment): void {
    run(() => commitUndoable(mutation, { input: { documentId, start, end, seenRevision } }));
  }
  function linkWords(): void {
    const range = passage.current && selectionIn(passage.current);
    setLinking({ range: range ? { start: part.start + range.start, end: part.start + range.end } : undefined });
  }

  const editable = canEdit && current;
  const commands: Commands = {
    o: current && { act: () => open(current) },
    c: editable && { title: "Correct", act: () => correct(editable) },
    x: editable && { title: "Names nothing", act: () => send(SetMentionDocument, editable) },
    r: editable &&
      editable.isCorrected && { title: "Back to automatic", act: () => send(ResetMentionDocument, editable) },
    l: canEdit && { title: "Link words", act: linkWords },
  };
  useKeys(commands);

  return (
    <section className="card stack reader" aria-label="Text">
      <div className="stack tools">
        <div className="row">
          <p className="grow" role="status">
            {current ? <Meaning of={current} /> : <Legend isComplete={isRead && !reading.isMarking} />}
          </p>
          <CommandButtons commands={commands} keys={Object.keys(commands)} />
        </div>
        <Failure error={error} />
        <Failure error={readingError} retry={() => void refresh()} />
      </div>
      <MarkedText
        ref={passage}
        text={text}
        part={part}
        mentions={mentions}
        current={current}
        at={at ?? 0}
        pointer={isRead && at === arrivedAt && at !== part.start ? at : undefined}
        onMove={({ span }) => moveTo(Math.max(span.start, part.start))}
        onPress={canEdit ? correct : open}
      />
      {parts.length > 1 && (
        <nav className="row end parts" aria-label="Parts of the text">
          <ActionButton inactive={partIndex === 0} onClick={() => turnTo(partIndex - 1)}>
            Previous part
          </ActionButton>
          <select aria-label="Part" value={partIndex} onChange={({ target }) => turnTo(Number(target.value))}>
            {parts.map((_, index) => (
              <option key={index} value={index}>
                Part {index + 1} of {parts.length}
              </option>
            ))}
          </select>
          <ActionButton inactive={partIndex === parts.length - 1} onClick={() => turnTo(partIndex + 1)}>
            Next part
          </ActionButton>
        </nav>
      )}
      {linking && (
        <LinkWords
          documentId={documentId}
          shown={{ text, mentions, seenRevision }}
          part={part}
          range={linking.range}
          onLinked={moveTo}
          onClose={() => setLinking(undefined)}
        />
      )}
    </section>
  );
}

function Legend({ isComplete }: { isComplete: boolean }): ReactNode {
  return (
    <span className="muted">
      {isComplete ? "Spans of" : "Finding the spans of"} <span className="mention concept">concepts</span> and{" "}
      <span className="mention entity">entities</span>
    </span>
  );
}
