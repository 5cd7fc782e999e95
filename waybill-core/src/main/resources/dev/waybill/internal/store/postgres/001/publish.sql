-- Publishing from SQL. It applies the same limits as the Java API.

CREATE FUNCTION waybill_refuse(p_reason text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'Cannot publish: %', p_reason USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION waybill_check_name(p_what text, p_value text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF p_value IS NULL OR p_value = '' THEN
        PERFORM waybill_refuse(format('the %s is empty. Give it at least one character.', p_what));
    ELSIF octet_length(p_value) > 255 THEN
        PERFORM waybill_refuse(format('the %s takes %s bytes. Shorten it to 255.', p_what, octet_length(p_value)));
    END IF;
END $$;

CREATE FUNCTION waybill_check_payload(p_json text, p_max_bytes integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_brackets text;
BEGIN
    IF p_json IS NULL THEN
        PERFORM waybill_refuse('the payload is NULL. Pass JSON text, such as ''{}''.');
    ELSIF octet_length(p_json) > p_max_bytes THEN
        PERFORM waybill_refuse(format(
            'the payload takes %s bytes and the limit is %s. Publish a reference to the data, or raise maxPayloadBytes.',
            octet_length(p_json), p_max_bytes));
    END IF;
    IF octet_length(p_json) - octet_length(replace(replace(p_json, '[', ''), '{', '')) > 200 THEN
        -- Drop escapes, then strings, then all but brackets.
        v_brackets := replace(replace(p_json, E'\\\\', ''), E'\\"', '');
        v_brackets := regexp_replace(regexp_replace(v_brackets, '"[^"]*"', '', 'g'), '[^][{}]+', '', 'g');
        IF EXISTS (
            SELECT FROM (
                SELECT sum(CASE WHEN c IN ('[', '{') THEN 1 ELSE -1 END) OVER (ORDER BY n) AS depth
                FROM string_to_table(v_brackets, NULL) WITH ORDINALITY AS b (c, n)
            ) d WHERE depth > 200
        ) THEN
            PERFORM waybill_refuse('the payload is nested more than 200 deep. Flatten it.');
        END IF;
    END IF;
    PERFORM json_typeof(p_json::json);
END $$;

-- Returns the headers as they are stored.
CREATE FUNCTION waybill_check_headers(p_headers text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    v_headers jsonb;
BEGIN
    IF p_headers IS NULL THEN
        RETURN NULL;
    END IF;
    v_headers := p_headers::jsonb;
    IF jsonb_typeof(v_headers) <> 'object'
            OR EXISTS (SELECT FROM jsonb_each(v_headers) WHERE jsonb_typeof(value) <> 'string') THEN
        PERFORM waybill_refuse('the headers must be a JSON object of strings, such as {"tenant": "7"}.');
    ELSIF EXISTS (SELECT FROM jsonb_each(v_headers) WHERE key COLLATE "C" !~ '^[A-Za-z0-9._-]{1,255}$') THEN
        PERFORM waybill_refuse('a header name must be 1 to 255 ASCII letters, digits, dots, dashes or underscores.');
    ELSIF (SELECT sum(octet_length(key) + octet_length(value)) FROM jsonb_each_text(v_headers)) > 16384 THEN
        PERFORM waybill_refuse('the headers take more than 16384 bytes. Move the data into the payload.');
    END IF;
    RETURN nullif(v_headers::text, '{}');
END $$;

-- SQL has no keys, so it takes an event of a sealed type only if its publisher has sealed it.
CREATE FUNCTION waybill_check_sealed(p_type text, p_json text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_paths text;
    v_path text;
    v_json jsonb;
BEGIN
    FOR v_paths IN SELECT paths FROM waybill_sealed_type WHERE type = p_type AND fields <> '' LOOP
        IF v_paths IS NULL THEN
            PERFORM waybill_refuse(format(
                '%s has sensitive fields that SQL cannot check or index. Publish it from a node with the keyring.', p_type));
        END IF;
        -- The parser's own error would quote the payload. jsonb cannot hold a NUL or half of a surrogate pair.
        BEGIN
            v_json := regexp_replace(p_json, E'\\\\u(0000|[dD][89a-fA-F][0-9a-fA-F]{2})', E'\\\\ufffd', 'g');
        EXCEPTION WHEN data_exception THEN
            PERFORM waybill_refuse('the payload is not JSON in which its sensitive fields could be found.');
        END;
        -- jsonb keeps only the last of a repeated name, and then has fewer colons than the text.
        IF cardinality(string_to_array(v_json::text, ':')) < cardinality(string_to_array(
            replace(replace(lower(p_json COLLATE "C"), E'\\\\', ''), E'\\u003a', ':'), ':'))
        THEN
            PERFORM waybill_refuse('a name is repeated within an object, and so may hide a sensitive field.');
        END IF;
        FOREACH v_path IN ARRAY string_to_array(v_paths, E'\n') LOOP
            IF EXISTS (
                SELECT FROM jsonb_path_query(v_json, v_path::jsonpath) v
                WHERE v::text !~ '^(null|"[$]sealed:1:[0-9]{1,10}:[A-Za-z0-9_-]{38,}")$'
            ) THEN
                PERFORM waybill_refuse(format(
                    '%s has a sensitive field at %s, and it is not sealed. Publish it from a node with the keyring.',
                    p_type, v_path));
            END IF;
        END LOOP;
    END LOOP;
END $$;

-- A UUIDv7: a random UUID under 48 bits of Unix milliseconds and the version digit.
CREATE FUNCTION waybill_new_id() RETURNS text LANGUAGE sql VOLATILE AS $$
    SELECT overlay(
        replace(gen_random_uuid()::text, '-', '')
        PLACING lpad(to_hex((extract(epoch FROM clock_timestamp()) * 1000)::bigint), 12, '0') || '7' FROM 1
    )::uuid::text
$$;

-- Publishes an event in the current transaction, and returns its id.
CREATE FUNCTION waybill_publish(
    type text, key text, payload text, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    v_installation waybill_installation;
    v_id text := coalesce(id, waybill_new_id());
BEGIN
    SELECT * INTO STRICT v_installation FROM waybill_installation;
    PERFORM waybill_check_name('event type', type);
    IF type COLLATE "C" ~ E'[\\u0001-\\u0020\\u007f-\\u00a0*]|^\\.|\\.\\.|\\.$' THEN
        PERFORM waybill_refuse(format(
            'the event type %s is malformed. Join parts with single dots, without spaces or *, as in sales.invoice.paid.',
            to_json(type)));
    END IF;
    IF key IS NOT NULL THEN
        PERFORM waybill_check_name('key', key);
    END IF;
    PERFORM waybill_check_name('event id', v_id);
    source := coalesce(source, v_installation.source);
    PERFORM waybill_check_name('source', source);
    PERFORM waybill_check_sealed(type, payload);
    PERFORM waybill_check_payload(payload, v_installation.max_payload_bytes);
    PERFORM waybill_append(v_id, id IS NOT NULL, source, type, key, NULL, 'application/json',
                           waybill_check_headers(headers), convert_to(payload, 'UTF8'));
    RETURN v_id;
END $$;

-- So that a trigger can pass row_to_json(NEW) or to_jsonb(NEW) as it is.
CREATE FUNCTION waybill_publish(
    type text, key text, payload json, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL
) RETURNS text LANGUAGE sql VOLATILE AS $$
    SELECT waybill_publish(type, key, payload::text, id, headers, source)
$$;

CREATE FUNCTION waybill_publish(
    type text, key text, payload jsonb, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL
) RETURNS text LANGUAGE sql VOLATILE AS $$
    SELECT waybill_publish(type, key, payload::text, id, headers, source)
$$;
