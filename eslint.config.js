import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

/** What each folder of src may import. Arrows point down only, so there can be no cycle between folders. */
const LAYERS = {
  common: [],
  processes: ["common"],
  db: ["common"],
  formats: ["common"],
  ml: ["common", "processes"],
  schema: ["common", "publishing"],
  graph: ["common", "processes", "db", "formats"],
  access: ["common", "db", "graph"],
  jobs: ["common", "db"],
  llm: ["common", "db"],
  publishing: ["common", "processes", "db", "formats", "graph", "access", "jobs"],
  models: ["common", "processes", "db", "graph", "jobs", "ml"],
  suggestions: ["common", "db", "graph", "jobs", "llm", "ml", "models", "publishing"],
  files: ["common", "processes", "db", "formats", "graph", "access", "jobs", "models", "publishing", "suggestions"],
  resolvers: [
    "common",
    "db",
    "graph",
    "access",
    "jobs",
    "llm",
    "models",
    "publishing",
    "suggestions",
    "files",
    "schema",
  ],
  server: [
    "common",
    "db",
    "graph",
    "access",
    "jobs",
    "llm",
    "ml",
    "models",
    "publishing",
    "suggestions",
    "files",
    "resolvers",
  ],
  library: ["common", "graph", "ml", "models", "server"],
  cli: [
    "common",
    "db",
    "formats",
    "graph",
    "access",
    "jobs",
    "ml",
    "models",
    "publishing",
    "suggestions",
    "files",
    "resolvers",
    "server",
  ],
};

const importDirection = Object.entries(LAYERS).map(([layer, allowed]) => {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const pattern = {
    regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
    message: `src/${layer} may import only from: ${allowed.join(", ") || "nothing else of ours"}.`,
  };
  return { files: [`src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns: [pattern] }] } };
});

export default defineConfig(
  { ignores: ["dist", "dist-web", "dist-vendor", "**/generated"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["src/**", "web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowNullish: true }],
      "@typescript-eslint/no-confusing-void-expression": "off",
      // GraphQL's types and inputs are classes only to carry decorators. Their values are plain data.
      "@typescript-eslint/no-misused-spread": "off",
      "@typescript-eslint/no-unsafe-class-instance-assignment": "off",
      "@typescript-eslint/no-unnecessary-type-arguments": "off",
      // A GraphQL type whose fields are all in its resolver is an empty class.
      "@typescript-eslint/no-extraneous-class": ["error", { allowWithDecorator: true }],
    },
  },
  {
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", varsIgnorePattern: "^_" }] },
  },
  {
    files: ["web/src/**"],
    plugins: { hooks },
    rules: { "hooks/rules-of-hooks": "error", "hooks/exhaustive-deps": "error" },
  },
  importDirection,
);
