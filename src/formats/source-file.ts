import { extname } from "node:path";
import { Refusal } from "../common/refusal.js";
import { refusalAt } from "./records.js";

const HEAD_BYTES = 65_536;
const MAX_LINE_CHARACTERS = 2_000_000;

export type Bytes = AsyncIterable<Uint8Array>;

export interface Line {
  line: number;
  text: string;
}

/** A file that can be looked into, to tell its format, and then read once. */
export class SourceFile {
  /** In lower case, without the dot. */
  readonly extension: string;
  /** The start of the file as text. */
  readonly head: string;

  private constructor(
    name: string,
    private readonly first: Buffer,
    private readonly rest: AsyncIterator<Uint8Array>,
  ) {
    this.extension = extname(name).slice(1).toLowerCase();
    this.head = new TextDecoder().decode(first.subarray(0, HEAD_BYTES));
  }

  /** The first piece of `bytes` must be long enough to tell the format by. */
  static async open(name: string, bytes: Bytes): Promise<SourceFile> {
    const rest = bytes[Symbol.asyncIterator]();
    const first = await rest.next();
    if (first.done) throw new Refusal("INVALID", "The file is empty.");
    return new SourceFile(name, Buffer.from(first.value), rest);
  }

  get isZip(): boolean {
    return this.head.startsWith("PK\x03\x04");
  }

  get isGzip(): boolean {
    return this.first[0] === 0x1f && this.first[1] === 0x8b;
  }

  async *bytes(): AsyncGenerator<Uint8Array> {
    yield this.first;
    yield* { [Symbol.asyncIterator]: () => this.rest };
  }

  /** Without a byte-order mark. */
  async *text(): AsyncGenerator<string> {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    const decode = (chunk?: Uint8Array): string => {
      try {
        return decoder.decode(chunk, { stream: chunk !== undefined });
      } catch {
        throw new Refusal("INVALID", 'The file is not UTF-8 text or XLSX. Save it as UTF-8 (in Excel, "CSV UTF-8").');
      }
    };
    for await (const chunk of this.bytes()) yield decode(chunk);
    yield decode();
  }

  /** The lines that are not blank, trimmed. */
  async *lines(): AsyncGenerator<Line> {
    for await (const { line, text } of splitLines(this.text())) if (text.trim()) yield { line, text: text.trim() };
  }
}

export async function* splitLines(
  text: AsyncIterable<string>,
  maxCharacters = MAX_LINE_CHARACTERS,
): AsyncGenerator<Line> {
  let [line, rest, afterReturn] = [0, "", false];
  for await (const piece of text) {
    // A CRLF may straddle two pieces.
    const lines = piece.slice(afterReturn && piece.startsWith("\n") ? 1 : 0).split(/\r\n|\n|\r/);
    afterReturn = piece.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const whole of lines) yield { line: ++line, text: whole };
    if (rest.length > maxCharacters) throw refusalAt(line + 1, `The line is longer than ${maxCharacters} characters.`);
  }
  if (rest) yield { line: line + 1, text: rest };
}

/** For parsers that need the whole file at once. */
export async function gather<Piece extends { length: number }>(
  pieces: AsyncIterable<Piece>,
  format: string,
  maxMegabytes: number,
): Promise<Piece[]> {
  const all: Piece[] = [];
  let size = 0;
  for await (const piece of pieces) {
    if ((size += piece.length) > maxMegabytes * 2 ** 20)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${maxMegabytes} MB for ${format}.`);
    all.push(piece);
  }
  return all;
}
