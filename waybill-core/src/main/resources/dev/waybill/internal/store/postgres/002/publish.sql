-- Publishing from SQL for a tenant. Functions that differ only in a default cannot stand side by side.
DROP FUNCTION waybill_publish(text, text, jsonb, text, text, text);
DROP FUNCTION waybill_publish(text, text, json, text, text, text);
DROP FUNCTION waybill_publish(text, text, text, text, text, text);

-- A key or a source as it is stored: followed by U+FDD0 and its tenant, if it has one.
CREATE FUNCTION waybill_marked(p_what text, p_name text, p_tenant text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    v_marked text := p_name || coalesce(chr(64976) || nullif(p_tenant, ''), '');
BEGIN
    PERFORM waybill_check_name(p_what, p_name);
    IF strpos(p_name, chr(64976)) + strpos(p_name, chr(64977)) > 0 THEN
        PERFORM waybill_refuse(format(
            'the %s has U+FDD0 or U+FDD1, which are kept for marking a tenant. Remove or encode it.', p_what));
    ELSIF octet_length(v_marked) > 255 THEN
        PERFORM waybill_refuse(format('the %s and the tenant together take more than 252 bytes. Shorten one.', p_what));
    END IF;
    RETURN v_marked;
END $$;

-- Publishes an event in the current transaction, and returns its id.
CREATE FUNCTION waybill_publish(
    type text, key text, payload text, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL,
    tenant text DEFAULT NULL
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
    IF octet_length(tenant) > 100
        OR tenant COLLATE "C" ~ E'[\\u0001-\\u001f\\u007f-\\u009f\\u200b\\u200e\\u200f\\u2028-\\u202e\\u2060\\u2066-\\u2069\\ufeff\\ufdd0\\ufdd1]'
        OR (left(tenant, 1) || right(tenant, 1)) COLLATE "C" ~ E'[ \\u00a0\\u1680\\u2000-\\u200a\\u202f\\u205f\\u3000]' THEN
        PERFORM waybill_refuse('the tenant is malformed. Give up to 100 bytes of printable text, with no space around it.');
    END IF;
    IF key IS NOT NULL THEN
        key := waybill_marked('key', key, tenant);
    END IF;
    PERFORM waybill_check_name('event id', v_id);
    source := waybill_marked('source', coalesce(source, v_installation.source), tenant);
    PERFORM waybill_check_sealed(type, payload);
    PERFORM waybill_check_payload(payload, v_installation.max_payload_bytes);
    PERFORM waybill_append(v_id, id IS NOT NULL, source, type, key, NULL, 'application/json',
                           waybill_check_headers(headers), convert_to(payload, 'UTF8'));
    RETURN v_id;
END $$;

-- So that a trigger can pass row_to_json(NEW) or to_jsonb(NEW) as it is.
CREATE FUNCTION waybill_publish(
    type text, key text, payload json, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL,
    tenant text DEFAULT NULL
) RETURNS text LANGUAGE sql VOLATILE AS $$
    SELECT waybill_publish(type, key, payload::text, id, headers, source, tenant)
$$;

CREATE FUNCTION waybill_publish(
    type text, key text, payload jsonb, id text DEFAULT NULL, headers text DEFAULT NULL, source text DEFAULT NULL,
    tenant text DEFAULT NULL
) RETURNS text LANGUAGE sql VOLATILE AS $$
    SELECT waybill_publish(type, key, payload::text, id, headers, source, tenant)
$$;
