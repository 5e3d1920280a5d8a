// The items of one concept differ in brand, size and colour. Whitening shrinks those directions, as linear discriminant
// analysis does, and leaves the ones that tell concepts apart.
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { chunks } from "../../common/collections.js";
import { dotProducts } from "../encoder/matrix-product.js";
import { addInto, normalise, rowsOf, stack } from "../vectors.js";

/** Added to the scatter in every direction, so that few examples leave the space nearly as it is. */
const SHRINKAGE = 2;
const ROWS_PER_PRODUCT = 4096;

export interface Whitening {
  centre: Float32Array;
  /** Square. */
  matrix: Float32Array;
}

/** `residuals` are the items' vectors, each less the mean of its concept. */
export async function fitWhitening(residuals: readonly Float32Array[], centre: Float32Array): Promise<Whitening> {
  const width = centre.length;
  const scatter = Matrix.eye(width, width, SHRINKAGE);
  for (const some of chunks(residuals, ROWS_PER_PRODUCT)) {
    const columns = new Float32Array(width * some.length);
    // Transposed, so that the products of its rows are the scatter.
    for (const [row, residual] of some.entries())
      for (let column = 0; column < width; column++) columns[column * some.length + row] = residual[column];
    scatter.add(new Matrix(await dotProducts(columns, columns, some.length)));
  }
  // Rounding leaves the product not quite symmetric, which the decomposition refuses.
  const symmetric = scatter.add(scatter.transpose());
  const root = new CholeskyDecomposition(symmetric).lowerTriangularMatrix;
  return { centre, matrix: invertTriangle(root) };
}

/** By forward substitution. The library's `inverse` takes no advantage of the zeros, and is far slower. */
function invertTriangle(lower: Matrix): Float32Array {
  const inverse = rowsOf(new Float32Array(lower.size), lower.columns);
  inverse.forEach((target, row) => {
    const diagonal = lower.get(row, row);
    target[row] = 1 / diagonal;
    for (let earlier = 0; earlier < row; earlier++)
      addInto(target, inverse[earlier], -lower.get(row, earlier) / diagonal);
  });
  return stack(inverse);
}

/** The rows in the whitened space, each with length 1. */
export async function whiten(rows: Float32Array, { centre, matrix }: Whitening): Promise<Float32Array> {
  const centred = rows.slice();
  for (const row of rowsOf(centred, centre.length)) addInto(row, centre, -1);
  return stack((await dotProducts(centred, matrix, centre.length)).map(normalise));
}
