import { Refusal } from "../common/refusal.js";

export type Bytes = AsyncIterable<Uint8Array>;

/** The file as text, without a byte-order mark. */
export async function* decodeText(bytes: Bytes): AsyncGenerator<string> {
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
