// Many dot products at once. ONNX Runtime is loaded for the encoder anyway, and is far faster at them than a loop.
import { rowsOf } from "../vectors.js";
import { INPUT, OnnxGraph } from "./onnx-graph.js";
import { type OnnxSession, openSession } from "./onnx-session.js";

const OTHERS = "others";

let session: Promise<OnnxSession> | undefined;

function productGraph(): Uint8Array {
  const graph = new OnnxGraph();
  return graph.serialise(graph.op("Gemm", [INPUT, graph.input(OTHERS)], { transB: { int: 1 } }));
}

/** Both matrices have rows of `width` numbers. For each row of the first: its dot product with each row of the second. */
export async function dotProducts(rows: Float32Array, others: Float32Array, width: number): Promise<Float32Array[]> {
  const shapeOf = (matrix: Float32Array): number[] => [matrix.length / width, width];
  if (rows.length === 0 || others.length === 0) return rowsOf(rows, width).map(() => new Float32Array());
  const multiply = await (session ??= openSession(productGraph()));
  const products = await multiply({
    [INPUT]: { data: rows, shape: shapeOf(rows) },
    [OTHERS]: { data: others, shape: shapeOf(others) },
  });
  return rowsOf(products, others.length / width);
}
