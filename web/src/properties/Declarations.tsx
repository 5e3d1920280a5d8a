import type { ReactNode } from "react";
import { DeclarationsDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Page } from "../ui/Page";
import { Pending } from "../ui/states";
import { UndoNotice } from "../ui/UndoNotice";
import { DeclaredAttributes } from "./DeclaredAttributes";
import { DeclaredRelations } from "./DeclaredRelations";

export function Declarations(): ReactNode {
  const query = useLiveQuery(DeclarationsDocument, { graph: useGraphKey() });
  const graph = query.data?.graph;
  return (
    <Page
      title="Attributes and relations"
      lead="What concepts, entities and documents can hold beside their texts. The values and the links are on their own pages."
    >
      <Pending of={query} />
      <DeclaredAttributes holder="CONCEPT" declared={graph ?? undefined} />
      <DeclaredRelations holder="CONCEPT" relationTypes={graph?.relationTypes} />
      <DeclaredAttributes
        holder="ENTITY"
        declared={graph ? { revision: graph.revision, attributes: graph.entityAttributes } : undefined}
      />
      <DeclaredRelations holder="ENTITY" relationTypes={graph?.entityRelationTypes} />
      <DeclaredAttributes
        holder="DOCUMENT"
        declared={graph ? { revision: graph.revision, attributes: graph.documentAttributes } : undefined}
      />
      <UndoNotice />
    </Page>
  );
}
