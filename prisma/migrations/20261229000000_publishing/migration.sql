CREATE TYPE "attribute_type" AS ENUM ('TEXT', 'NUMBER', 'BOOLEAN', 'URL', 'CHOICE');

ALTER TYPE "key_role" ADD VALUE 'VIEWER';

ALTER TABLE "graphs" ADD COLUMN     "is_public" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "concepts" ADD COLUMN     "attributes" JSONB,
ADD COLUMN     "former_slugs" JSONB,
ADD COLUMN     "relations" JSONB,
ADD COLUMN     "slug" TEXT;

CREATE TABLE "attributes" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "type" "attribute_type" NOT NULL,
    "choices" TEXT[],
    "inherited" BOOLEAN NOT NULL,

    CONSTRAINT "attributes_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "relation_types" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "inverse" TEXT NOT NULL,

    CONSTRAINT "relation_types_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sibling_orders" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "parent_id" INTEGER,
    "keys" TEXT[],

    CONSTRAINT "sibling_orders_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "source_concepts" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "state" JSONB NOT NULL,

    CONSTRAINT "source_concepts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "releases" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "notes" TEXT,
    "revision" INTEGER NOT NULL,
    "language" TEXT NOT NULL,
    "concept_count" INTEGER NOT NULL,
    "edge_count" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "published_in" INTEGER,
    "published_at" TIMESTAMPTZ(3),

    CONSTRAINT "releases_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "webhooks" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "url" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "last_attempt_at" TIMESTAMPTZ(3),
    "last_error" TEXT,

    CONSTRAINT "webhooks_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "attributes_graph_id_name_key" ON "attributes"("graph_id", "name");

CREATE UNIQUE INDEX "relation_types_graph_id_name_key" ON "relation_types"("graph_id", "name");

CREATE UNIQUE INDEX "sibling_orders_parent_id_key" ON "sibling_orders"("parent_id");

CREATE INDEX "sibling_orders_graph_id_idx" ON "sibling_orders"("graph_id");

CREATE UNIQUE INDEX "source_concepts_graph_id_source_key_key" ON "source_concepts"("graph_id", "source", "key");

CREATE UNIQUE INDEX "releases_graph_id_name_key" ON "releases"("graph_id", "name");

CREATE UNIQUE INDEX "webhooks_graph_id_url_key" ON "webhooks"("graph_id", "url");

CREATE INDEX "concepts_graph_id_slug_idx" ON "concepts"("graph_id", "slug");

ALTER TABLE "attributes" ADD CONSTRAINT "attributes_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "relation_types" ADD CONSTRAINT "relation_types_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "sibling_orders" ADD CONSTRAINT "sibling_orders_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "sibling_orders" ADD CONSTRAINT "sibling_orders_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "source_concepts" ADD CONSTRAINT "source_concepts_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "releases" ADD CONSTRAINT "releases_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "webhooks" ADD CONSTRAINT "webhooks_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CALL keep_history('attributes', 'ARRAY[NULL::integer]');
CALL keep_history('relation_types', 'ARRAY[NULL::integer]');
CALL keep_history('sibling_orders', 'ARRAY[parent_id]');
CALL keep_history('source_concepts', 'ARRAY[NULL::integer]');
CALL keep_history('releases', 'ARRAY[NULL::integer]');

CREATE INDEX concepts_with_related ON concepts (graph_id) WHERE texts @> '[{"kind": "RELATED"}]';
CREATE INDEX concepts_with_properties ON concepts (graph_id) WHERE attributes IS NOT NULL OR relations IS NOT NULL;
CREATE INDEX concepts_by_former_slug ON concepts USING gin (former_slugs) WHERE former_slugs IS NOT NULL;

CREATE FUNCTION key_suffix(key text) RETURNS text LANGUAGE sql IMMUTABLE RETURN left(md5(key), 6);

-- The slug that a label gives: lower case, with a hyphen for each run of signs. Only Latin letters lose their accents,
-- since in other scripts that would misspell the word. A label of nothing but signs gives none, so the key stands in.
CREATE FUNCTION slug_of(label text, key text) RETURNS text LANGUAGE sql IMMUTABLE
  RETURN coalesce(
    nullif(trim(BOTH '-' FROM left(normalize(
      regexp_replace(
        regexp_replace(
          replace(lower(normalize(translate(label, '''’™', ''), NFKD) COLLATE "und-x-icu"), 'ß', 'ss'),
          '(?<=[a-z])[\u0300-\u036f]+', '', 'g'
        ),
        '[[:space:][:punct:][:cntrl:]$+<=>^`|~\u00a0-\u00bf\u00d7\u00f7\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]+', '-', 'g'
      ), NFC
    ), 80)), ''),
    key_suffix(key)
  ) COLLATE "default";

-- Archives and histories of earlier versions have rows with no slug. One that is restored over a concept keeps that concept's.
CREATE FUNCTION keep_slug() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.slug := coalesce((SELECT slug FROM concepts WHERE id = NEW.id), slug_of(NEW.label, NEW.key));
  RETURN NEW;
END $$;

CREATE TRIGGER keep_slug BEFORE INSERT OR UPDATE ON concepts FOR EACH ROW WHEN (NEW.slug IS NULL)
  EXECUTE FUNCTION keep_slug();

-- Where one of the concepts shares its slug with a sibling, the newcomer's gets a suffix that follows from its key.
-- If it is not new to the graph, its former slug still leads to it under its other parents.
CREATE FUNCTION separate_slugs(graph integer, concept_ids integer[]) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  -- A slug with a suffix may be taken too.
  WHILE cardinality(concept_ids) > 0 LOOP
    WITH namesakes AS MATERIALIZED (
      SELECT same.* FROM (SELECT DISTINCT slug FROM concepts WHERE id = ANY(concept_ids)) AS given,
      LATERAL (
        SELECT id, slug, xmin = pg_current_xact_id()::xid AS is_newcomer, count(*) OVER () AS total
        FROM concepts WHERE graph_id = graph AND slug = given.slug AND NOT deprecated
      ) AS same
      WHERE total > 1
    ),
    claims AS (
      SELECT id, row_number() OVER (PARTITION BY parent_id, slug ORDER BY is_newcomer, id) AS rank
      FROM namesakes, LATERAL (
        SELECT parent_id FROM edges WHERE child_id = namesakes.id
        UNION ALL
        SELECT NULL FROM roots WHERE concept_id = namesakes.id
        OFFSET 0
      ) AS places
    ),
    suffixed AS (
      UPDATE concepts SET slug = slug || '-' || key_suffix(key),
        former_slugs = CASE WHEN version > 1 THEN (coalesce(former_slugs, '[]') - slug) || to_jsonb(slug) ELSE former_slugs END
      WHERE id = ANY(ARRAY(SELECT id FROM claims WHERE rank > 1))
      RETURNING id
    )
    SELECT ARRAY(TABLE suffixed) INTO concept_ids;
  END LOOP;
END $$;

-- Earlier versions kept `related` on one side only, and left it on a concept that had been merged away. Such a concept
-- has a successor and no edges. A link to a key that the graph lacks stays as it is.
CREATE FUNCTION mirror_related(graph integer) RETURNS void LANGUAGE sql
SET enable_nestloop = off AS $$
  WITH merged AS MATERIALIZED (
    SELECT key, (SELECT key FROM concepts WHERE id = own.replaced_by_id) AS heir FROM concepts AS own
    WHERE graph_id = graph AND replaced_by_id IS NOT NULL
      AND NOT EXISTS (SELECT FROM edges WHERE child_id = own.id) AND NOT EXISTS (SELECT FROM edges WHERE parent_id = own.id)
  ),
  stated AS MATERIALIZED (
    SELECT key AS source, text ->> 'value' AS target FROM concepts AS own, jsonb_array_elements(texts) AS text
    WHERE graph_id = graph AND texts @> '[{"kind": "RELATED"}]' AND text ->> 'kind' = 'RELATED'
      AND EXISTS (SELECT FROM concepts WHERE graph_id = graph AND key = text ->> 'value' OFFSET 0)
  ),
  links AS MATERIALIZED (
    SELECT coalesce(of_source.heir, source) AS source, coalesce(of_target.heir, target) AS target
    FROM stated LEFT JOIN merged AS of_source ON of_source.key = source LEFT JOIN merged AS of_target ON of_target.key = target
  ),
  wanted AS MATERIALIZED (SELECT * FROM (TABLE links UNION SELECT target, source FROM links) AS ends WHERE source <> target),
  edits AS (
    SELECT source, coalesce(array_agg(target) FILTER (WHERE NOT is_added), '{}') AS removed,
      coalesce(jsonb_agg(jsonb_build_object('kind', 'RELATED', 'value', target) ORDER BY target) FILTER (WHERE is_added), '[]') AS added
    FROM (
      SELECT *, true AS is_added FROM (TABLE wanted EXCEPT TABLE stated) AS lacking
      UNION ALL
      SELECT *, false FROM (TABLE stated EXCEPT TABLE wanted) AS outdated
    ) AS ends
    GROUP BY source
  )
  UPDATE concepts SET texts = (
    SELECT coalesce(jsonb_agg(text ORDER BY place), '[]') FROM jsonb_array_elements(texts) WITH ORDINALITY AS own(text, place)
    WHERE text ->> 'kind' <> 'RELATED' OR text ->> 'value' <> ALL(removed)
  ) || added
  FROM edits WHERE graph_id = graph AND key = source
$$;

-- Nobody has edited these concepts, so their versions stay.
ALTER TABLE concepts DISABLE TRIGGER raise_version;
UPDATE concepts SET slug = slug_of(label, key);
ANALYZE concepts;
SELECT separate_slugs(id, ARRAY(SELECT id FROM concepts WHERE graph_id = graphs.id)), mirror_related(id) FROM graphs;
ALTER TABLE concepts ENABLE TRIGGER raise_version;
