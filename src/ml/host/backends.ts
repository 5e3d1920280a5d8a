import { loadOnnxRuntime } from "../encoder/onnx-runtime.js";
import { startBackend } from "../tensor/backend.js";

export interface Backends {
  training: string;
  /** Why training is not on the native backend. */
  reason?: string;
  encoding: string;
}

/** What models compute on in this installation. */
export async function describeBackends(_input: object): Promise<Backends> {
  const { name: training, reason } = await startBackend();
  return { training, reason, encoding: (await loadOnnxRuntime()).name };
}
