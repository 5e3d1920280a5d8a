import fc from "fast-check";
import { expect, it } from "vitest";
import { SparseTable } from "../../src/ml/classes/sparse-table.js";
import { fitWhitening, whiten } from "../../src/ml/classes/whitening.js";
import { Random } from "../../src/ml/random.js";
import { dot, rowsOf } from "../../src/ml/vectors.js";
import { SEEDED } from "../support/arbitraries.js";

const entries = fc.uniqueArray(fc.tuple(fc.nat(12), fc.integer({ min: -5, max: 5 })), {
  selector: ([bucket]) => bucket,
});
const sparse = (pairs) => ({
  buckets: Int32Array.from(pairs, ([bucket]) => bucket),
  values: Float32Array.from(pairs, ([, value]) => value),
});

it("multiplies a sparse table as the sums of its rows' vectors would", () => {
  const property = fc.property(
    fc.array(fc.array(entries, { maxLength: 4 }), { maxLength: 6 }),
    entries,
    (rows, query) => {
      const asked = new Map(query);
      const expected = rows.map((row) =>
        row.flat().reduce((total, [bucket, value]) => total + value * (asked.get(bucket) ?? 0), 0),
      );
      expect([...SparseTable.of(rows.map((row) => row.map(sparse))).times(sparse(query))]).toEqual(expected);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 12 });
});

it("whitens away the direction in which the items of one concept differ", async () => {
  const random = new Random(1);
  const residuals = Array.from({ length: 500 }, () => Float32Array.of(random.normal(), random.normal() / 50));
  const whitening = await fitWhitening(residuals, new Float32Array(2));
  const [item, sameConcept, otherConcept] = rowsOf(
    await whiten(Float32Array.of(1, 0.3, -1, 0.3, 1, -0.3), whitening),
    2,
  );
  expect(dot(item, sameConcept)).toBeGreaterThan(0.8);
  expect(dot(item, otherConcept)).toBeLessThan(0);
});
