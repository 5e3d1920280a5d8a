-- Records the rows that a statement wrote as effects of the transaction's change, if it has one.
-- The argument is an SQL array of the concept ids in a row. Rows go a thousand to an effect, to keep each one small.
CREATE FUNCTION record_effects() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change_id integer := nullif(current_setting('taxograft.change_id', true), '');
BEGIN
  IF change_id IS NOT NULL THEN
    EXECUTE format(
      'INSERT INTO change_effects (change_id, table_name, row_ids, concept_ids, before)
       SELECT $1, $2, array_agg(id), flatten_ids(array_agg(%s)), %s FROM written GROUP BY id / 1000',
      TG_ARGV[0],
      CASE TG_OP WHEN 'INSERT' THEN 'NULL' ELSE 'jsonb_agg(written)' END
    ) USING change_id, TG_TABLE_NAME;
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION flatten_ids(ids integer[]) RETURNS integer[] LANGUAGE sql IMMUTABLE
  RETURN ARRAY(SELECT DISTINCT id FROM unnest(ids) AS id WHERE id IS NOT NULL);

CREATE PROCEDURE keep_history(table_name text, concept_ids text) LANGUAGE plpgsql AS $$
DECLARE
  operation text;
BEGIN
  FOREACH operation IN ARRAY ARRAY['insert', 'update', 'delete'] LOOP
    EXECUTE format(
      'CREATE TRIGGER record_%1$s AFTER %1$s ON %2$I REFERENCING %3$s TABLE AS written
       FOR EACH STATEMENT EXECUTE FUNCTION record_effects(%4$L)',
      operation, table_name, CASE operation WHEN 'insert' THEN 'NEW' ELSE 'OLD' END, concept_ids
    );
  END LOOP;
END $$;

CALL keep_history('concepts', 'ARRAY[id]');
CALL keep_history('edges', 'ARRAY[child_id, parent_id]');
CALL keep_history('entities', 'ARRAY[NULL::integer]');
CALL keep_history('memberships', 'ARRAY[concept_id]');
CALL keep_history('exclusive_pairs', 'ARRAY[NULL::integer]');
CALL keep_history('documents', 'ARRAY[NULL::integer]');
CALL keep_history('suggestions', 'ARRAY[NULL::integer]');

-- Keeps the column of graphs that the argument names equal to the graph's number of rows.
CREATE FUNCTION count_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    'UPDATE graphs SET %1$I = %1$I + $1 * counted.total
     FROM (SELECT graph_id, count(*) AS total FROM written GROUP BY graph_id) AS counted
     WHERE graphs.id = counted.graph_id',
    TG_ARGV[0]
  ) USING CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
  RETURN NULL;
END $$;

CREATE TRIGGER count_insert AFTER INSERT ON concepts REFERENCING NEW TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION count_rows('concept_count');
CREATE TRIGGER count_delete AFTER DELETE ON concepts REFERENCING OLD TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION count_rows('concept_count');
CREATE TRIGGER count_insert AFTER INSERT ON edges REFERENCING NEW TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION count_rows('edge_count');
CREATE TRIGGER count_delete AFTER DELETE ON edges REFERENCING OLD TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION count_rows('edge_count');

CREATE FUNCTION notify_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('taxograft', 'job:' || OLD.id);
  RETURN NULL;
END $$;

CREATE TRIGGER notify AFTER UPDATE OR DELETE ON jobs FOR EACH ROW EXECUTE FUNCTION notify_job();

-- Offsets into a text mean nothing once it has changed.
CREATE FUNCTION drop_mentions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM mentions WHERE document_id = OLD.id;
  RETURN NULL;
END $$;

CREATE TRIGGER drop_mentions AFTER UPDATE ON documents FOR EACH ROW WHEN (OLD.text <> NEW.text)
  EXECUTE FUNCTION drop_mentions();

CREATE FUNCTION notify_graph() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('taxograft', 'graph:' || OLD.id);
  RETURN NULL;
END $$;

CREATE TRIGGER notify AFTER UPDATE OF revision OR DELETE ON graphs FOR EACH ROW EXECUTE FUNCTION notify_graph();

-- A concept's version rises once in each transaction that writes it, undoing included.
CREATE FUNCTION raise_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.version := OLD.version + (OLD.xmin <> pg_current_xact_id()::xid)::integer;
  RETURN NEW;
END $$;

CREATE TRIGGER raise_version BEFORE UPDATE ON concepts FOR EACH ROW EXECUTE FUNCTION raise_version();

-- New or lost parents raise it too. That is kept out of the history, where it would only stand in the way of undoing.
CREATE FUNCTION touch_children() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change_id text := coalesce(current_setting('taxograft.change_id', true), '');
BEGIN
  PERFORM set_config('taxograft.change_id', '', true);
  UPDATE concepts SET version = version
  WHERE id = ANY(ARRAY(SELECT child_id FROM written)) AND xmin <> pg_current_xact_id()::xid;
  PERFORM set_config('taxograft.change_id', change_id, true);
  RETURN NULL;
END $$;

CREATE TRIGGER touch_insert AFTER INSERT ON edges REFERENCING NEW TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION touch_children();
CREATE TRIGGER touch_delete AFTER DELETE ON edges REFERENCING OLD TABLE AS written
  FOR EACH STATEMENT EXECUTE FUNCTION touch_children();

CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE INDEX concepts_by_words ON concepts USING gin (words gin_trgm_ops);
CREATE INDEX concepts_by_replacement ON concepts (replaced_by_id) WHERE replaced_by_id IS NOT NULL;

CREATE FUNCTION notify_keys() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('taxograft', 'keys');
  RETURN NULL;
END $$;

CREATE TRIGGER notify AFTER INSERT OR UPDATE OR DELETE ON api_keys FOR EACH ROW EXECUTE FUNCTION notify_keys();
