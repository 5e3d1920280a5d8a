import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphPath, useGraphKey } from "../api/routes";

export interface NamedEntity {
  id: string;
  name: string;
}

export function EntityLink({ entity }: { entity: NamedEntity }): ReactNode {
  return <Link to={graphPath(useGraphKey(), `entities/${entity.id}`)}>{entity.name}</Link>;
}
