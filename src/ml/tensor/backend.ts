import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { registerWasmKernels } from "./wasm-kernels.js";

export type Backend = "tfjs-node" | "wasm";

// Named in a variable, so that the project compiles where this optional package did not install.
const NATIVE_BACKEND = "@tensorflow/tfjs-node";

let chosen: Promise<Backend> | undefined;

/** Starts TensorFlow.js on its native backend where that works, and on WASM elsewhere. */
export function startBackend(): Promise<Backend> {
  return (chosen ??= choose());
}

async function choose(): Promise<Backend> {
  tf.enableProdMode();
  // The builtin gradient also masks negative segment ids, which we never have, and that took half of all training time.
  tf.registerGradient({
    kernelName: tf.UnsortedSegmentSum,
    inputsToSave: ["segmentIds"],
    gradFunc: (upstream, [segmentIds]) => ({ x: () => tf.gather(upstream as tf.Tensor, segmentIds) }),
  });
  try {
    await import(NATIVE_BACKEND);
    await tf.setBackend("tensorflow");
    // On Node 23 and later it loads, and then fails at its first operation.
    tf.tidy(() => tf.sum(tf.reshape(tf.ones([2]), [1, 2]), 1).dataSync());
    return "tfjs-node";
  } catch {
    registerWasmKernels();
    await tf.setBackend("wasm");
    return "wasm";
  }
}
