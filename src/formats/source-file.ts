import { isUtf8 } from "node:buffer";
import { extname } from "node:path";
import { quoted, Refusal } from "../common/refusal.js";
import { declaredEncoding, decoderFor, detectEncoding, encodingAdvice } from "./encodings.js";
import { refusalAt, type Warnings } from "./records.js";
import { setting } from "./wording.js";

const HEAD_BYTES = 65_536;
const MAX_LINE_CHARACTERS = 2_000_000;
/** A text is not in its supposed encoding if its first characters hold more NULs than this. */
const NUL_CHECK = { characters: 100, maxNuls: 4 };
/** What a decoder gives for bytes that it cannot read. */
const REPLACEMENT_CHARACTER = "\ufffd";
/** A warning quotes so many characters on each side of the one that it is about. */
const EXCERPT_RADIUS = 20;
// The first bytes of files that are no text.
const ZIP = "504b0304";
const GZIP = "1f8b";
const OLD_OFFICE = "d0cf11e0";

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
  /** The first text that could not be decoded, with what stands before it. */
  #garbled?: string;
  /** The first text outside ASCII, by which a user can tell whether the encoding is right. */
  #firstNonAscii?: string;

  private constructor(
    readonly name: string,
    private readonly first: Buffer,
    private readonly rest: AsyncIterator<Uint8Array>,
    /** Undefined for a ZIP or gzip file. */
    readonly encoding: string | undefined,
    private readonly isEncodingGuessed: boolean,
  ) {
    this.extension = extname(name).slice(1).toLowerCase();
    this.head = encoding ? decoderFor(encoding).write(first.subarray(0, HEAD_BYTES)) : "";
  }

  /** The first piece of `bytes` must be long enough to tell the format and the encoding by. */
  static async open(name: string, bytes: Bytes, chosenEncoding?: string): Promise<SourceFile> {
    const rest = bytes[Symbol.asyncIterator]();
    const piece = await rest.next();
    if (piece.done) throw new Refusal("INVALID", "The file is empty.");
    const first = Buffer.from(piece.value);
    if (startsWith(first, ZIP) || startsWith(first, GZIP)) return new SourceFile(name, first, rest, undefined, false);
    if (startsWith(first, OLD_OFFICE))
      throw new Refusal("INVALID", "The file is an old XLS workbook, or has a password. Save it as plain XLSX or CSV.");
    const declared = declaredEncoding(first);
    const encoding = chosenEncoding?.toLowerCase() || declared || (await detectEncoding(first));
    // An editor that saves XML as UTF-8 leaves its declaration as it was.
    const isSure = Boolean(chosenEncoding) || encoding.startsWith("utf-") || (Boolean(declared) && !isUtf8(first));
    const file = new SourceFile(name, first, rest, encoding, !isSure);
    const nulCount = file.head.slice(0, NUL_CHECK.characters).split("\0").length - 1;
    if (nulCount > NUL_CHECK.maxNuls)
      throw new Refusal(
        "INVALID",
        `The file is not ${encoding} text, since it is full of NUL bytes. If it is UTF-16, import with ${setting("encoding", "utf-16")}.`,
      );
    return file;
  }

  get isZip(): boolean {
    return startsWith(this.first, ZIP);
  }

  async *bytes(): AsyncGenerator<Uint8Array> {
    yield this.first;
    yield* { [Symbol.asyncIterator]: () => this.rest };
  }

  /** Without a byte-order mark. */
  async *text(): AsyncGenerator<string> {
    if (!this.encoding) throw new Refusal("INVALID", "The file is compressed, and this format must be plain text.");
    const decoder = decoderFor(this.encoding);
    const noted = (text: string): string => {
      this.#garbled ??= wordsAround(text, text.indexOf(REPLACEMENT_CHARACTER));
      if (this.isEncodingGuessed) this.#firstNonAscii ??= wordsAround(text, text.search(/\P{ASCII}/u));
      return text;
    };
    for await (const chunk of this.bytes()) yield noted(decoder.write(Buffer.from(chunk)));
    yield noted(decoder.end() ?? "");
  }

  /** Once the text has been read: says so if its encoding was a guess, or did not fit. */
  warnOfEncoding(warnings: Warnings): void {
    if (this.#garbled)
      warnings.flaw(
        undefined,
        `Some of the file is not valid ${this.encoding}, as in ${quoted(this.#garbled)}.`,
        `Those characters are lost. To keep them, ${encodingAdvice()}.`,
      );
    else if (this.#firstNonAscii)
      warnings.note(
        undefined,
        `The file is read as ${this.encoding}, which gives ${quoted(this.#firstNonAscii)}. If that is wrong, ${encodingAdvice()}.`,
      );
  }

  /** The lines that are not blank, trimmed. */
  async *lines(): AsyncGenerator<Line> {
    for await (const { line, text } of splitLines(this.text())) if (text.trim()) yield { line, text: text.trim() };
  }
}

export function isGzip(start: Uint8Array): boolean {
  return startsWith(Buffer.from(start), GZIP);
}

function startsWith(bytes: Buffer, hex: string): boolean {
  return bytes.toString("hex", 0, hex.length / 2) === hex;
}

/** They stay within the line. */
function wordsAround(text: string, index: number): string | undefined {
  if (index < 0) return undefined;
  const before = text.slice(Math.max(0, index - EXCERPT_RADIUS), index).replace(/.*[\r\n]/s, "");
  return before + text.slice(index, index + EXCERPT_RADIUS).replace(/[\r\n].*/s, "");
}

export async function* splitLines(
  text: AsyncIterable<string>,
  maxCharacters = MAX_LINE_CHARACTERS,
): AsyncGenerator<Line> {
  let line = 0;
  let rest = "";
  let afterReturn = false;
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
    size += piece.length;
    if (size > maxMegabytes * 2 ** 20)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${maxMegabytes} MB for ${format}.`);
    all.push(piece);
  }
  return all;
}
