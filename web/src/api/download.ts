import { request } from "./client";
import { overNetwork } from "./failures";

/** The titles of the formats in which both the draft and a release can be exported. */
export const TAXONOMY_FORMATS = {
  csv: "CSV",
  paths: "Paths",
  turtle: "SKOS Turtle",
  jsonld: "SKOS JSON-LD",
  sssom: "Mappings (SSSOM)",
};

/** Saves an export as a file. A plain link could not send the API key. */
export async function download(
  graph: string,
  format: string,
  options: { release?: string; from?: string; target?: string } = {},
): Promise<void> {
  const query = new URLSearchParams({ format, ...options });
  const response = await request(`/graphs/${graph}/export?${query.toString()}`);
  const disposition = response.headers.get("content-disposition") ?? "";
  const name = /filename="?([^";]+)/.exec(disposition)?.[1] ?? graph;
  await saveAs(name, response);
}

export async function saveAs(name: string, response: Response): Promise<void> {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(await overNetwork(response.blob()));
  link.click();
  URL.revokeObjectURL(link.href);
}
