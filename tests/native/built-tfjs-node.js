// Preloaded into a process, this makes it find the tfjs-node that scripts/build-tfjs-node.sh built.
import { register } from "node:module";

const parentURL = new URL("../../node_modules/.cache/tfjs-node/", import.meta.url).href;
const hook = `export const resolve = (name, context, next) =>
  next(name, name === "@tensorflow/tfjs-node" ? { ...context, parentURL: ${JSON.stringify(parentURL)} } : context)`;

register(`data:text/javascript,${encodeURIComponent(hook)}`);
