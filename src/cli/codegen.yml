schema: schema.graphql
documents: src/cli/operations/*.graphql
emitLegacyCommonJSImports: false
generates:
  src/cli/generated/:
    preset: client
    presetConfig: { fragmentMasking: false }
    config:
      # Plain text, so that a command starts without loading the graphql package.
      documentMode: string
      enumsAsTypes: true
      useTypeImports: true
      # A result is printed by --json, so its type has only what was asked for.
      skipTypename: true
      scalars: { ID: string, DateTimeISO: string }
