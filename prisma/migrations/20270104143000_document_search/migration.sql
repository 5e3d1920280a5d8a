ALTER TYPE "attribute_type" ADD VALUE 'DATE';

CREATE TABLE "search_passages" (
    "document_id" INTEGER NOT NULL,
    "start" INTEGER NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "words" tsvector NOT NULL,

    CONSTRAINT "search_passages_pkey" PRIMARY KEY ("document_id","start")
);

ALTER TABLE "search_passages" ADD CONSTRAINT "search_passages_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Postgres's own configurations drop common words, and with them "The Who" and "IT". These only stem.
DO $$
DECLARE
  stemmer record;
BEGIN
  FOR stemmer IN SELECT 'stems_' || key AS name, value AS language FROM json_each_text('{
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nb": "norwegian", "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sv": "swedish", "tr": "turkish"
  }') LOOP
    EXECUTE format('CREATE TEXT SEARCH DICTIONARY %I (TEMPLATE = snowball, LANGUAGE = %L)', stemmer.name, stemmer.language);
    EXECUTE format('CREATE TEXT SEARCH CONFIGURATION %I (COPY = simple)', stemmer.name);
    EXECUTE format('ALTER TEXT SEARCH CONFIGURATION %1$I ALTER MAPPING FOR asciiword, word WITH %1$I', stemmer.name);
  END LOOP;
END $$;

CREATE FUNCTION stemming_of(language text) RETURNS regconfig LANGUAGE sql STABLE
  RETURN coalesce(
    (SELECT oid FROM pg_ts_config WHERE cfgname = ('stems_' || split_part(language, '-', 1))::name AND pg_ts_config_is_visible(oid)),
    'simple'::regconfig::oid
  );

-- A text or a query as it is searched: in lower case, without signs or the accents of Latin letters. In a script that
-- has no spaces each character is a word, so that a word of the query is a phrase.
CREATE FUNCTION searchable(given text) RETURNS text LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN octet_length(given) = length(given)
    THEN regexp_replace(lower(given COLLATE "C"), '[^a-z0-9 ]', ' ', 'g') COLLATE "default"
    ELSE regexp_replace(
      regexp_replace(
        normalize(regexp_replace(
          replace(lower(normalize(replace(given, U&'\00ad', ''), NFKD) COLLATE "und-x-icu"), 'ß', 'ss'),
          '(?<=[a-z])[\u0300-\u036f]+', '', 'g'
        ), NFC),
        '[[:punct:][:cntrl:]$+<=>^`|~\u00a0-\u00bf\u00d7\u00f7\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]', ' ', 'g'
      ),
      '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]', ' \& ', 'g'
    ) COLLATE "default"
  END;

-- A tsvector holds a megabyte, and 256 places of a word, so a text is indexed in passages. They overlap, which lets
-- each drop the words that its ends cut through.
CREATE FUNCTION index_document(document documents, stemming regconfig) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  size constant integer := 4000;
  overlap constant integer := 200;
  whole constant text := document.text || ''; -- unpacked once
  last_start constant integer := greatest(1, length(whole) - overlap);
  passage text;
  words tsvector := setweight(to_tsvector(stemming, searchable(coalesce(document.title, document.key))), 'A');
BEGIN
  FOR start IN 1..last_start BY size LOOP
    passage := searchable(substr(whole, start, size + overlap));
    IF start > 1 THEN passage := substr(passage, strpos(passage, ' ')); END IF;
    IF start + size <= last_start THEN passage := left(passage, -strpos(reverse(passage), ' ')); END IF;
    INSERT INTO search_passages VALUES (document.id, start, document.graph_id, words || to_tsvector(stemming, passage));
    words := '';
  END LOOP;
END $$;

CREATE FUNCTION index_written_document() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN DELETE FROM search_passages WHERE document_id = NEW.id; END IF;
  PERFORM index_document(NEW, stemming_of(language)) FROM graphs WHERE id = NEW.graph_id;
  RETURN NULL;
END $$;

CREATE TRIGGER index_insert AFTER INSERT ON documents FOR EACH ROW EXECUTE FUNCTION index_written_document();
CREATE TRIGGER index_update AFTER UPDATE ON documents FOR EACH ROW
  WHEN ((OLD.key, OLD.title, OLD.text) IS DISTINCT FROM (NEW.key, NEW.title, NEW.text))
  EXECUTE FUNCTION index_written_document();

CREATE FUNCTION index_in_new_language() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM search_passages WHERE document_id IN (SELECT id FROM documents WHERE graph_id = NEW.id);
  PERFORM index_document(documents, stemming_of(NEW.language)) FROM documents WHERE graph_id = NEW.id;
  RETURN NULL;
END $$;

CREATE TRIGGER index_documents AFTER UPDATE OF language ON graphs FOR EACH ROW
  WHEN (stemming_of(OLD.language) <> stemming_of(NEW.language)) EXECUTE FUNCTION index_in_new_language();

SELECT count(index_document(documents, stemming_of(language))) FROM documents JOIN graphs ON graphs.id = graph_id;

CREATE INDEX "search_passages_words_idx" ON "search_passages" USING GIN ("words");
