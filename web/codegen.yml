schema: schema.graphql
documents: web/src/**/*.graphql
generates:
  web/src/api/generated/:
    preset: client
    presetConfig: { fragmentMasking: false }
    config:
      enumsAsTypes: true
      useTypeImports: true
      nonOptionalTypename: true
      skipTypeNameForRoot: true
      scalars: { DateTimeISO: string, JSONObject: object }
