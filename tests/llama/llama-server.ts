// A real llama.cpp server with a tiny instruction model, on loopback. It needs `llama-server` on the PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { downloadModel } from "../../src/ml/hub/download.js";
import { readConfig } from "../../src/server/config.js";
import { writeGguf } from "./gguf.js";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

async function modelFile() {
  const { hub } = readConfig(process.env);
  const folder = join(hub.cache, MODEL);
  const path = join(folder, "model.gguf");
  if (!existsSync(path)) {
    await downloadModel(MODEL, folder, { hub });
    writeGguf(folder, path);
  }
  return path;
}

export async function startLlamaServer(key) {
  const options = {
    model: await modelFile(),
    host: "127.0.0.1",
    port: 0,
    "api-key": key,
    "chat-template": "chatml",
    "ctx-size": 4096,
    parallel: 1,
    // Its threads wait for each other, which is very slow where other work has a core.
    threads: 1,
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn("llama-server", args, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  let output = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      output += text;
      const listening = /server is listening on (http:\S+)\s/.exec(output);
      if (listening) resolve(listening[1]);
    });
    exited.then(() => reject(new Error(output)), reject);
  });
  return {
    settings: { TAXOGRAFT_LLM_URL: `${url}/v1`, TAXOGRAFT_LLM_MODEL: MODEL, TAXOGRAFT_LLM_KEY: key },
    stop() {
      child.kill("SIGKILL");
      return exited;
    },
  };
}
