// Kernels that TensorFlow.js's WASM backend lacks, or runs too slowly to train with.
import * as tf from "@tensorflow/tfjs-core";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";

type Inputs = Record<string, tf.TensorInfo>;
type Attributes = Record<string, unknown>;
type Builtin = (inputs: Inputs, attributes: Attributes) => tf.TensorInfo;
type Kernel = (inputs: Inputs, attributes: Attributes, backend: BackendWasm, builtin: Builtin) => tf.TensorInfo;

/** How many rows are transposed together. */
const TILE = 32;

/** Swaps the last two axes, tile by tile so that both sides stay in the processor's cache. */
function transposed(matrices: tf.TensorInfo, backend: BackendWasm): tf.TensorInfo {
  const [rows, columns] = matrices.shape.slice(-2);
  const output = backend.makeOutput([...matrices.shape.slice(0, -2), columns, rows], matrices.dtype);
  const from = backend.typedArrayFromHeap(matrices);
  const to = backend.typedArrayFromHeap(output);
  for (let base = 0; base < from.length; base += rows * columns) {
    for (let top = 0; top < rows; top += TILE) {
      const bottom = Math.min(rows, top + TILE);
      for (let column = 0; column < columns; column++) {
        for (let row = top; row < bottom; row++) to[base + column * rows + row] = from[base + row * columns + column];
      }
    }
  }
  return output;
}

/** Only untransposed products take the backend's SIMD path, and every gradient has a transposed side. */
const batchMatMul: Kernel = ({ a, b }, { transposeA, transposeB }, backend, builtin) => {
  const left = transposeA ? transposed(a, backend) : a;
  const right = transposeB ? transposed(b, backend) : b;
  const product = builtin({ a: left, b: right }, { transposeA: false, transposeB: false });
  if (transposeA) backend.disposeData(left.dataId);
  if (transposeB) backend.disposeData(right.dataId);
  return product;
};

const transpose: Kernel = ({ x }, attributes, backend, builtin) => {
  const isMatrixTranspose = String(attributes.perm) === "1,0";
  return isMatrixTranspose ? transposed(x, backend) : builtin({ x }, attributes);
};

/** Copies whole rows, where the builtin computes an address for each element. */
const gather: Kernel = (inputs, attributes, backend, builtin) => {
  const { x, indices } = inputs;
  if (attributes.axis !== 0 || attributes.batchDims) return builtin(inputs, attributes);
  const output = backend.makeOutput([...indices.shape, ...x.shape.slice(1)], x.dtype);
  const from = backend.typedArrayFromHeap(x);
  const to = backend.typedArrayFromHeap(output);
  const rows = backend.typedArrayFromHeap(indices);
  const width = from.length / x.shape[0];
  for (let row = 0; row < rows.length; row++) {
    to.set(from.subarray(rows[row] * width, (rows[row] + 1) * width), row * width);
  }
  return output;
};

/** Adds each row of `x` into the row of the output that its segment id names. */
const unsortedSegmentSum: Kernel = ({ x, segmentIds }, { numSegments }, backend) => {
  const output = backend.makeOutput([Number(numSegments), ...x.shape.slice(1)], x.dtype);
  const from = backend.typedArrayFromHeap(x);
  const to = backend.typedArrayFromHeap(output);
  const segments = backend.typedArrayFromHeap(segmentIds);
  const width = from.length / segments.length;
  to.fill(0);
  for (let row = 0; row < segments.length; row++) {
    const source = row * width;
    const target = segments[row] * width;
    for (let column = 0; column < width; column++) to[target + column] += from[source + column];
  }
  return output;
};

const KERNELS = {
  [tf.BatchMatMul]: batchMatMul,
  [tf.Transpose]: transpose,
  [tf.GatherV2]: gather,
  [tf.UnsortedSegmentSum]: unsortedSegmentSum,
};

/** Call once, before the backend starts. */
export function registerWasmKernels(): void {
  for (const [kernelName, kernel] of Object.entries(KERNELS)) {
    const builtin = tf.getKernel(kernelName, "wasm") as tf.KernelConfig | undefined;
    if (builtin) tf.unregisterKernel(kernelName, "wasm");
    tf.registerKernel({
      kernelName,
      backendName: "wasm",
      setupFunc: builtin?.setupFunc,
      kernelFunc: ({ inputs, attrs = {}, backend }) => {
        const runBuiltin: Builtin = (given, attributes) =>
          builtin?.kernelFunc({ inputs: given, attrs: attributes as tf.NamedAttrMap, backend }) as tf.TensorInfo;
        return kernel(inputs as Inputs, attrs, backend as BackendWasm, runBuiltin);
      },
    });
  }
}
