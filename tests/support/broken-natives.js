// Preloaded into a process, this takes onnxruntime-node away, and puts a broken package in place of tfjs-node.
import { register } from "node:module";

const core = JSON.stringify(import.meta.resolve("@tensorflow/tfjs-core"));
const source = (code) => `data:text/javascript,${encodeURIComponent(code)}`;

const REPLACEMENTS = {
  "onnxruntime-node": source(`throw new Error("not installed")`),
  // As the real one does on Node 23 and later, it starts, and fails at its first operation.
  "@tensorflow/tfjs-node": source(`
    import * as tf from ${core};
    tf.registerBackend("tensorflow", () => new tf.KernelBackend(), 3);
    const kernelFunc = () => { throw new TypeError("isNullOrUndefined is not a function"); };
    tf.registerKernel({ kernelName: tf.Reshape, backendName: "tensorflow", kernelFunc });
    await tf.setBackend("tensorflow");`),
};

register(
  source(
    `export const resolve = (name, context, next) => next(${JSON.stringify(REPLACEMENTS)}[name] ?? name, context)`,
  ),
);
