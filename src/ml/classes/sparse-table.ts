import { BUCKETS, type SparseVector } from "./ngrams.js";

/** A matrix with a row for each name or concept and a column for each n-gram, stored by column since most of it is zero. */
export class SparseTable {
  constructor(
    readonly rowCount: number,
    /** The cells of a bucket's column are those from `starts[bucket]` up to `starts[bucket + 1]`. */
    readonly starts: Int32Array,
    readonly rows: Int32Array,
    readonly values: Float32Array,
  ) {}

  /** Each row is the sum of its vectors. */
  static of(vectorsByRow: readonly (readonly SparseVector[])[]): SparseTable {
    // Count the cells of each column. A row that has a bucket twice gets one cell for it.
    const lastRow = new Int32Array(BUCKETS).fill(-1);
    const starts = new Int32Array(BUCKETS + 1);
    vectorsByRow.forEach((vectors, row) => {
      for (const { buckets } of vectors)
        for (const bucket of buckets) {
          if (lastRow[bucket] !== row) starts[bucket + 1]++;
          lastRow[bucket] = row;
        }
    });
    for (let bucket = 0; bucket < BUCKETS; bucket++) starts[bucket + 1] += starts[bucket];

    // Then fill them in.
    const rows = new Int32Array(starts[BUCKETS]);
    const values = new Float32Array(rows.length);
    const ends = starts.slice();
    lastRow.fill(-1);
    vectorsByRow.forEach((vectors, row) => {
      for (const vector of vectors)
        vector.buckets.forEach((bucket, place) => {
          if (lastRow[bucket] !== row) rows[ends[bucket]++] = row;
          lastRow[bucket] = row;
          values[ends[bucket] - 1] += vector.values[place];
        });
    });
    return new SparseTable(vectorsByRow.length, starts, rows, values);
  }

  /** The product of each row with the vector. */
  times(vector: SparseVector): Float32Array {
    const { starts, rows, values } = this;
    const products = new Float32Array(this.rowCount);
    for (let place = 0; place < vector.buckets.length; place++) {
      const bucket = vector.buckets[place];
      const value = vector.values[place];
      for (let cell = starts[bucket], end = starts[bucket + 1]; cell < end; cell++)
        products[rows[cell]] += value * values[cell];
    }
    return products;
  }

  /** Adds `amounts[row]` times the vector to each row, in the cells that the table has. */
  add(vector: SparseVector, amounts: Float32Array): void {
    const { starts, rows, values } = this;
    for (let place = 0; place < vector.buckets.length; place++) {
      const bucket = vector.buckets[place];
      const value = vector.values[place];
      for (let cell = starts[bucket], end = starts[bucket + 1]; cell < end; cell++)
        values[cell] += value * amounts[rows[cell]];
    }
  }
}
