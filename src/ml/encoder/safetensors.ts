import { fstatSync, openSync, readSync } from "node:fs";

/** The file starts with the length of its JSON header. The tensors follow the header. */
const HEADER_LENGTH_BYTES = 8;

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

export interface Weight {
  shape: number[];
  data: Float32Array;
}

/** Reads tensors on demand. Embedding tables, most of a multilingual model, are thus never loaded whole. */
export class Safetensors {
  readonly #file: number;
  readonly #entries: Record<string, Entry>;
  readonly #dataStart: number;

  constructor(path: string) {
    this.#file = openSync(path, "r");
    const headerSize = Number(this.#read(Buffer.alloc(HEADER_LENGTH_BYTES), 0).readBigUInt64LE());
    if (headerSize > fstatSync(this.#file).size) throw new Error("it is not a safetensors file");
    const header = this.#read(Buffer.alloc(headerSize), HEADER_LENGTH_BYTES);
    this.#entries = JSON.parse(header.toString()) as Record<string, Entry>;
    this.#dataStart = HEADER_LENGTH_BYTES + headerSize;
  }

  get names(): string[] {
    return Object.keys(this.#entries);
  }

  tensor(name: string): Weight {
    const { shape, data_offsets: offsets } = this.#entry(name);
    const [start, end] = offsets;
    const data = new Float32Array((end - start) / Float32Array.BYTES_PER_ELEMENT);
    return { shape, data: this.#read(data, this.#dataStart + start) };
  }

  /** Fills `target` with one row of a matrix. */
  readRow(name: string, row: number, target: Float32Array): void {
    this.#read(target, this.#dataStart + this.#entry(name).data_offsets[0] + row * target.byteLength);
  }

  #entry(name: string): Entry {
    const entry = this.#entries[name];
    if (entry.dtype !== "F32") throw new Error(`${name} is ${entry.dtype}, and only F32 weights are supported`);
    return entry;
  }

  #read<T extends NodeJS.ArrayBufferView>(target: T, position: number): T {
    if (readSync(this.#file, target, 0, target.byteLength, position) < target.byteLength) {
      throw new Error("the weights file is cut short");
    }
    return target;
  }
}
