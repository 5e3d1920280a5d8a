import type { KeyboardEvent, ReactNode, Ref } from "react";
import type { MarkedMentionFragment } from "../api/generated/graphql";
import { targetOf } from "./Meaning";
import type { TextRange } from "./parts";

interface MarkedTextProps {
  ref: Ref<HTMLDivElement>;
  text: string;
  part: TextRange;
  /** In the order of the text. */
  mentions: MarkedMentionFragment[];
  current?: MarkedMentionFragment;
  /** A place that a link has led to, and that no span holds. */
  pointer?: number;
  /** Tab goes to the first span from here on. */
  at: number;
  onMove: (mention: MarkedMentionFragment) => void;
  onPress: (mention: MarkedMentionFragment) => void;
}

/** A part of a text. It holds no other text, so that a selection in it gives offsets. Its spans are one stop for Tab. */
export function MarkedText({
  ref,
  text,
  part,
  mentions,
  current,
  pointer,
  at,
  onMove,
  onPress,
}: MarkedTextProps): ReactNode {
  function onKeyDown(event: KeyboardEvent, index: number): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const steps = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: mentions.length - 1 };
    const next = (steps as Partial<Record<string, number>>)[event.key];
    const isPress = event.key === "Enter" || event.key === " ";
    if (isPress || next !== undefined) event.preventDefault();
    if (isPress) onPress(mentions[index]);
    else if (next !== undefined && next in mentions) onMove(mentions[next]);
  }
  function plain(start: number, end: number): ReactNode[] {
    if (pointer === undefined || pointer < start || pointer >= end) return [text.slice(start, end)];
    const wordEnd = pointer + text.slice(pointer, end).search(/(?!^)[^\p{L}\p{M}\p{N}]|$/u);
    const word = (
      <mark key="pointer" aria-current="location">
        {text.slice(pointer, wordEnd)}
      </mark>
    );
    return [text.slice(start, pointer), word, text.slice(wordEnd, end)];
  }

  const tabStop = mentions.find(({ span }) => span.end > at) ?? mentions.at(-1);
  const pieces: ReactNode[] = [];
  let shown = part.start;
  for (const [index, mention] of mentions.entries()) {
    // A span may reach into the next part.
    const start = Math.max(shown, mention.span.start);
    const end = Math.max(start, Math.min(part.end, mention.span.end));
    const { kind, name } = targetOf(mention);
    pieces.push(
      ...plain(shown, start),
      <span
        key={`${mention.span.start} ${mention.span.end}`}
        role="button"
        className={`mention ${kind}`}
        title={`${kind}: ${name}`}
        tabIndex={mention === tabStop ? 0 : -1}
        aria-current={mention === current}
        onClick={() => onMove(mention)}
        onKeyUp={({ key }) => key === "Tab" && onMove(mention)}
        onKeyDown={(event) => onKeyDown(event, index)}
      >
        {text.slice(start, end)}
      </span>,
    );
    shown = end;
  }
  return (
    <div ref={ref} className="document-text" dir="auto">
      {[...pieces, ...plain(shown, part.end)]}
    </div>
  );
}
