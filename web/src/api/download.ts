import { request } from "./client";
import { overNetwork } from "./failures";

/** Saves an export as a file. A plain link could not send the API key. */
export async function download(graph: string, format: string): Promise<void> {
  const response = await request(`/graphs/${graph}/export?format=${format}`);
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
