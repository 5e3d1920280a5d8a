import { useParams, useSearchParams } from "react-router";

export function useGraphKey(): string {
  return useParams().graph ?? "";
}

export function graphPath(graph: string, page = "browse"): string {
  return `/g/${graph}/${page}`;
}

/** A view's state lives in its URL, so that it can be shared and the back button works. */
export function useUrlState(): [URLSearchParams, (changes: Record<string, string | string[] | null>) => void] {
  const [params, setParams] = useSearchParams();
  function change(changes: Record<string, string | string[] | null>): void {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const item of [value ?? []].flat().filter(Boolean)) next.append(name, item);
    }
    setParams(next);
  }
  return [params, change];
}
