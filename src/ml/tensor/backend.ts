import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-wasm";
import { messageOf } from "../../common/refusal.js";
import { vendored } from "../../common/vendored.js";
import { registerWasmKernels } from "./wasm-kernels.js";

export interface Backend {
  name: "tfjs-node" | "wasm";
  /** Why the native backend is not in use. */
  reason?: string;
}

// Named in a variable, so that the project compiles where this optional package did not install.
const NATIVE_BACKEND = "@tensorflow/tfjs-node";

let chosen: Promise<Backend> | undefined;

/** Starts TensorFlow.js on its native backend where that works, and on WASM elsewhere. */
export function startBackend(): Promise<Backend> {
  return (chosen ??= choose());
}

async function choose(): Promise<Backend> {
  tf.enableProdMode();
  let backend: Backend = { name: "tfjs-node" };
  try {
    await startNative();
  } catch (error) {
    backend = { name: "wasm", reason: messageOf(error).split("\n")[0] };
    registerWasmKernels();
    await use("wasm");
  }
  await registerGradients();
  return backend;
}

async function startNative(): Promise<void> {
  await import(NATIVE_BACKEND);
  await use("tensorflow");
  // On Node 23 and later it loads, and then fails at its first operation.
  tf.tidy(() => tf.sum(tf.reshape(tf.ones([2]), [1, 2]), 1).dataSync());
}

async function use(name: string): Promise<void> {
  if (!(await tf.setBackend(name))) throw new Error(`TensorFlow.js could not start its ${name} backend`);
}

/** Comes after tfjs-node has loaded, since that registers the builtin gradients over any others. */
async function registerGradients(): Promise<void> {
  await import(vendored("tfjs-gradients.cjs").href);
  // The builtin gradient also masks negative segment ids, which we never have, and that took half of all training time.
  tf.registerGradient({
    kernelName: tf.UnsortedSegmentSum,
    inputsToSave: ["segmentIds"],
    gradFunc: (upstream, [segmentIds]) => ({ x: () => tf.gather(upstream as tf.Tensor, segmentIds) }),
  });
}
