import { useLocation, useNavigate, useParams, useSearchParams } from "react-router";

export function useGraphKey(): string {
  return useParams().graph ?? "";
}

export function graphPath(graph: string, page = "browse"): string {
  return `/g/${graph}/${page}`;
}

export function crosswalkPath(graph: string, target: string): string {
  return graphPath(graph, `crosswalks/${target}`);
}

/** By parameter: its new value or values. Null or an empty text removes it. */
type UrlChanges = Record<string, string | string[] | null>;

export function changedSearch(params: URLSearchParams, changes: UrlChanges): string {
  const next = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    const values = Array.isArray(value) ? value : [value];
    for (const item of values) if (item) next.append(name, item);
  }
  return `?${next.toString()}`;
}

/** A view's state lives in its URL, so that it can be shared and the back button works. */
export function useUrlState(): [params: URLSearchParams, changeUrl: (changes: UrlChanges) => void] {
  const [params] = useSearchParams();
  // Some pages keep a typed item in the hash.
  const { hash } = useLocation();
  const navigate = useNavigate();
  function changeUrl(changes: UrlChanges): void {
    void navigate({ search: changedSearch(params, changes), hash });
  }
  return [params, changeUrl];
}
