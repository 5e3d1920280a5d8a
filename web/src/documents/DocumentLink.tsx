import type { ReactNode } from "react";
import { Link } from "react-router";
import type { TitledDocumentFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { shortened } from "../ui/format";

const SHOWN_KEY_LENGTH = 40;

export function titleOf({ title, key }: Pick<TitledDocumentFragment, "title" | "key">): string {
  return title ?? shortened(key, SHOWN_KEY_LENGTH);
}

/** With `at`, the page opens at that place in the text. */
export function DocumentLink({ document, at }: { document: TitledDocumentFragment; at?: number }): ReactNode {
  const page = `documents/${document.id}${at === undefined ? "" : `?at=${at}`}`;
  return <Link to={graphPath(useGraphKey(), page)}>{titleOf(document)}</Link>;
}
