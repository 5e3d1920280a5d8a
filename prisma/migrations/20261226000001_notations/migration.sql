-- A concept's notations, as a JSON array, for searching by them.
CREATE FUNCTION notations(texts jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE
  RETURN jsonb_path_query_array(texts, '$[*] ? (@.kind == "NOTATION").value');

CREATE INDEX concepts_by_notation ON concepts USING gin (notations(texts)) WHERE texts @> '[{"kind": "NOTATION"}]';
