// Bytes to text. The libraries do all of the detecting and decoding.
import { isAscii, isUtf8 } from "node:buffer";
import type { Transform } from "node:stream";
import { text } from "node:stream/consumers";
import AutoDetectDecoderStream from "autodetect-decoder-stream";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";
import { quoted, Refusal } from "../common/refusal.js";
import { setting } from "./wording.js";

/** The package has no types, and tells its choice only through this field. */
const Detector = AutoDetectDecoderStream as new (options: {
  consumeSize: number;
}) => Transform & { _detectedEncoding: string };

export const encodingAdvice = (): string => `name its encoding, as with ${setting("encoding", "windows-1252")}`;

/** In lower case. Only XML's declaration counts, since a `<meta charset>` may be part of a product's description. */
export function declaredEncoding(start: Buffer): string | undefined {
  const sniffer = new Sniffer();
  sniffer.write(start.subarray(0, start.indexOf(">") + 1));
  const isDeclared = [ResultType.XML_ENCODING, ResultType.XML_PREFIX].includes(sniffer.resultType);
  return isDeclared ? sniffer.encoding.toLowerCase() : undefined;
}

/** In lower case. `start` is the first megabyte of a file. */
export async function detectEncoding(start: Buffer): Promise<string> {
  if (isUtf8(start) && !isAscii(start)) return "utf-8";
  const detector = new Detector({ consumeSize: start.length });
  // It fails on a guess that it cannot decode, such as x-mac-cyrillic, which a few German umlauts can bring about.
  return text(detector.end(start)).then(
    () => detector._detectedEncoding.toLowerCase().replace("utf8", "utf-8"),
    () => "windows-1252",
  );
}

/** It leaves out a byte-order mark. */
export function decoderFor(encoding: string): iconv.DecoderStream {
  const unknown = `The encoding ${quoted(encoding)} is not known. Some that are: utf-8, utf-16le, windows-1252, shift_jis.`;
  if (!iconv.encodingExists(encoding)) throw new Refusal("INVALID", unknown);
  return iconv.getDecoder(encoding);
}
