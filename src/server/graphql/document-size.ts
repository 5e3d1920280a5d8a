import { GraphQLError, Lexer, Source, TokenKind } from "graphql";
import { Refusal } from "../../common/refusal.js";

const MAX_TOKENS = 15_000;
const MAX_NESTING = 200;

/** Refuses a query that would be slow to validate, or overflow the parser's stack. Its syntax is the parser's to judge. */
export function checkDocumentSize(query: string): void {
  const lexer = new Lexer(new Source(query));
  let nesting = 0;
  try {
    for (let tokens = 1; lexer.advance().kind !== TokenKind.EOF; tokens++) {
      const { kind } = lexer.token;
      if (kind === TokenKind.BRACE_L || kind === TokenKind.BRACKET_L) nesting++;
      if (kind === TokenKind.BRACE_R || kind === TokenKind.BRACKET_R) nesting--;
      if (nesting > MAX_NESTING)
        throw new Refusal("TOO_COSTLY", `The query's brackets are past the depth limit of ${MAX_NESTING}.`);
      if (tokens > MAX_TOKENS)
        throw new Refusal(
          "TOO_COSTLY",
          `The query is past the limit of ${MAX_TOKENS} tokens. Pass lists as variables.`,
        );
    }
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
  }
}
