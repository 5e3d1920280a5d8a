import type { TextRange } from "./parts";

/** The words that are selected in an element, without the spaces around them, as offsets into its text. */
export function selectionIn(element: HTMLElement): TextRange | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount || !selection.getRangeAt(0).intersectsNode(element)) return undefined;
  const selected = selection.getRangeAt(0);
  const whole = new Range();
  whole.selectNodeContents(element);

  function offsetOf(node: Node, offset: number): number {
    const side = whole.comparePoint(node, offset);
    if (side < 0) return 0;
    const before = whole.cloneRange();
    if (side === 0) before.setEnd(node, offset);
    return before.toString().length;
  }
  const from = offsetOf(selected.startContainer, selected.startOffset);
  const words = whole.toString().slice(from, offsetOf(selected.endContainer, selected.endOffset));
  const start = from + words.length - words.trimStart().length;
  return words.trim() ? { start, end: start + words.trim().length } : undefined;
}
