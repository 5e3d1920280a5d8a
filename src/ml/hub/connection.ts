import { EnvHttpProxyAgent, fetch as fetchWith, type RequestInit, RetryAgent } from "undici";
import type { Hub } from "./hub.js";
import { patiently } from "./patience.js";

export interface HubConnection {
  fetch: typeof fetch;
  close(): Promise<void>;
}

/** Goes through the proxy that the environment names, and tries again when the hub is busy. Node's fetch does neither. */
export function connectTo({ url, token }: Hub): HubConnection {
  // This resumes what breaks off. It must retry no status, since it loses count of its attempts at a HEAD.
  const dispatcher = new RetryAgent(new EnvHttpProxyAgent(), {
    statusCodes: [],
    // A hub that cannot be reached at all is reported at once.
    errorCodes: ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"],
    throwOnError: false,
  });
  async function request(address: string | URL, init: RequestInit = {}): Promise<unknown> {
    // Given to the library, a token would have to start with "hf_", which a mirror's need not.
    const isHub = new URL(address).origin === new URL(url).origin;
    const headers = { ...(init.headers as object), ...(token && isHub && { authorization: `Bearer ${token}` }) };
    return patiently(() => fetchWith(address, { ...init, headers, dispatcher }));
  }
  return { fetch: request as typeof fetch, close: () => dispatcher.destroy() };
}
