-- For the claims of publishers and inboxes: tells a repeat from another event under the same id. It is the first 16 bytes
-- of the SHA-256 of the type's UTF-8 bytes, a line feed and the key's. A claim without one matches every event.
ALTER TABLE waybill_claim ADD COLUMN fingerprint bytea;

CREATE FUNCTION waybill_fingerprint(p_type text, p_key text) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT substr(sha256(convert_to(p_type || E'\n' || coalesce(p_key, ''), 'UTF8')), 1, 16)
$$;
