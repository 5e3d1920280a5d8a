import { fstatSync, openSync, readSync } from "node:fs";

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
    const headerSize = Number(this.#read(Buffer.alloc(8), 0).readBigUInt64LE());
    if (headerSize > fstatSync(this.#file).size) throw new Error("it is not a safetensors file");
    this.#entries = JSON.parse(this.#read(Buffer.alloc(headerSize), 8).toString()) as Record<string, Entry>;
    this.#dataStart = 8 + headerSize;
  }

  get names(): string[] {
    return Object.keys(this.#entries);
  }

  tensor(name: string): Weight {
    const { shape, data_offsets: offsets } = this.#entry(name);
    return { shape, data: this.#read(new Float32Array((offsets[1] - offsets[0]) / 4), this.#dataStart + offsets[0]) };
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
