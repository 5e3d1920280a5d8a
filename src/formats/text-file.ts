import { Refusal } from "../common/refusal.js";
import { refusalAt } from "./records.js";

const MAX_LINE_CHARACTERS = 2_000_000;

export type Bytes = AsyncIterable<Uint8Array>;
export type Text = AsyncGenerator<string>;

/** The file as text, without a byte-order mark. */
export async function* decodeText(bytes: Bytes): Text {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new Refusal("INVALID", 'The file is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").');
    }
  };
  for await (const chunk of bytes) yield decode(chunk);
  yield decode();
}

/** The first piece of the text, to tell its format by, and the text with that piece put back. */
export async function peek(text: Text): Promise<{ head: string; whole: Text }> {
  const first = await text.next();
  const head = first.done ? "" : first.value;
  async function* whole(): Text {
    yield head;
    yield* text;
  }
  return { head, whole: whole() };
}

export interface Line {
  line: number;
  text: string;
}

/** The lines that are not blank, trimmed. */
export async function* readLines(text: Text): AsyncGenerator<Line> {
  let line = 0;
  let rest = "";
  for await (const piece of text) {
    // A CR at the very end waits, since its LF may open the next piece.
    const lines = (rest + piece).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop() ?? "";
    for (const whole of lines) {
      line++;
      if (whole.trim()) yield { line, text: whole.trim() };
    }
    if (rest.length > MAX_LINE_CHARACTERS)
      throw refusalAt(line + 1, `The line is longer than ${MAX_LINE_CHARACTERS} characters.`);
  }
  if (rest.trim()) yield { line: line + 1, text: rest.trim() };
}
