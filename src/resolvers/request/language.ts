import { Arg } from "type-graphql";
import type { Context } from "./context.js";

export type Language = string | null | undefined;

export function LanguageArg(): ReturnType<typeof Arg> {
  return Arg("language", () => String, {
    nullable: true,
    description: "BCP 47. Default: the request's `Accept-Language`, and then the graph's language.",
  });
}

/** Best first. With none, the graph's own is meant. */
export function wantedLanguages(language: Language, { languages }: Context): readonly string[] {
  return language ? [language] : languages;
}
