import { useQuery } from "@apollo/client/react";
import { LanguageModelDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";

/** Absent where the server has none set, and until that is known. */
export function useLanguageModel(): { model: string; isEnabled: boolean } | undefined {
  const variables = { graph: useGraphKey() };
  const { data } = useQuery(LanguageModelDocument, { variables, fetchPolicy: "cache-and-network" });
  return data?.graph?.languageModel ?? undefined;
}
