import type * as OnnxRuntime from "onnxruntime-common";
import { vendored } from "../../common/vendored.js";

// Named in a variable, so that the project compiles where this optional package did not install.
const NATIVE_RUNTIME = "onnxruntime-node";

/** ONNX Runtime: the native one where that loads, and on WASM elsewhere. */
export async function loadOnnxRuntime(): Promise<{ name: string; runtime: typeof OnnxRuntime }> {
  // The native one would otherwise report to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  const load = (specifier: string): Promise<typeof OnnxRuntime> => import(specifier);
  try {
    return { name: NATIVE_RUNTIME, runtime: await load(NATIVE_RUNTIME) };
  } catch {
    return { name: "wasm", runtime: await load(vendored("onnxruntime/ort.node.min.mjs").href) };
  }
}
