import { availableParallelism } from "node:os";
import { OUTPUT } from "./onnx-graph.js";
import { loadOnnxRuntime } from "./onnx-runtime.js";
import type { Weight } from "./safetensors.js";

const MAX_THREADS = 8;

export type OnnxSession = (inputs: Record<string, Weight>) => Promise<Float32Array>;

export async function openSession(model: Uint8Array): Promise<OnnxSession> {
  const { runtime } = await loadOnnxRuntime();
  const session = await runtime.InferenceSession.create(model, {
    intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()),
    // Input shapes vary from run to run, so a memory plan for each would only pile up.
    enableMemPattern: false,
    // Idle threads that spin take the cores from the server and Postgres.
    extra: { session: { force_spinning_stop: "1" } },
  });
  return async (inputs) => {
    const tensors = Object.entries(inputs).map(
      ([name, { data, shape }]) => [name, new runtime.Tensor("float32", data, shape)] as const,
    );
    const outputs = await session.run(Object.fromEntries(tensors));
    return outputs[OUTPUT].data as Float32Array;
  };
}
