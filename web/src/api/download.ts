import { request } from "./client";
import { overNetwork } from "./failures";

/** By format: the exports that a release has too. */
export const TAXONOMY_FORMATS = { csv: "CSV", paths: "Paths", turtle: "SKOS Turtle", jsonld: "SKOS JSON-LD" };

/** Saves an export as a file. A plain link could not send the API key. */
export async function download(
  graph: string,
  format: string,
  options: { release?: string; from?: string } = {},
): Promise<void> {
  const response = await request(`/graphs/${graph}/export?${new URLSearchParams({ format, ...options }).toString()}`);
  const name = /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? graph;
  await saveAs(name, response);
}

export async function saveAs(name: string, response: Response): Promise<void> {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(await overNetwork(response.blob()));
  link.click();
  URL.revokeObjectURL(link.href);
}
