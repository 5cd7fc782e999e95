-- An id that comes again with another type or key is refused. A scheduled event can still change, so its claim gets
-- the fingerprint when it goes out.

-- Whether the id stands for an event of another type or key. Ask only after a conflict: under SERIALIZABLE, reading
-- the claims would make publishers of different ids fail each other.
CREATE FUNCTION waybill_is_reused(p_source text, p_id text, p_type text, p_key text) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
BEGIN
    RETURN (coalesce(
        (SELECT waybill_fingerprint(type, key) FROM waybill_scheduled WHERE event_id = p_id AND source = p_source),
        (SELECT fingerprint FROM waybill_claim WHERE event_id = p_id AND consumer = 'publish' AND source = p_source)
    ) <> waybill_fingerprint(p_type, p_key)) IS TRUE;
END $$;

CREATE FUNCTION waybill_refuse_id(p_id text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM waybill_refuse(format(
        'the id %s was used for an event of another type or key. Give this event an id of its own.', to_json(p_id)));
END $$;

-- Returns 'new', 'repeat' or 'reused'. With p_replace, an event that waits under the id gives it up.
CREATE FUNCTION waybill_claim_id(p_source text, p_id text, p_type text, p_key text, p_replace boolean)
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF p_replace THEN
        PERFORM waybill_cancel(p_source, p_id);
    END IF;
    INSERT INTO waybill_claim (consumer, source, event_id, fingerprint)
    VALUES ('publish', p_source, p_id, waybill_fingerprint(p_type, p_key))
    ON CONFLICT DO NOTHING;
    IF FOUND THEN
        RETURN 'new';
    END IF;
    RETURN CASE WHEN waybill_is_reused(p_source, p_id, p_type, p_key) THEN 'reused' ELSE 'repeat' END;
END $$;

-- Takes the id that waybill_publish has just returned. An SQL function would be inlined, and read the setting too early.
CREATE FUNCTION waybill_was_repeat(id text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RETURN (nullif(current_setting('waybill.repeat', true), '') = id) IS TRUE;
END $$;

CREATE OR REPLACE FUNCTION waybill_append(
    p_id text, p_own_id boolean, p_source text, p_type text, p_key text, p_time timestamptz,
    p_content_type text, p_headers text, p_payload bytea
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_transaction bigint := pg_current_xact_id()::text::bigint;
    v_claim text;
    v_version bigint;
BEGIN
    IF p_own_id THEN
        v_claim := waybill_claim_id(p_source, p_id, p_type, p_key, false);
        IF v_claim = 'reused' THEN
            PERFORM waybill_refuse_id(p_id);
        END IF;
        PERFORM set_config('waybill.repeat', CASE v_claim WHEN 'repeat' THEN p_id ELSE '' END, true);
        IF v_claim = 'repeat' THEN
            RETURN v_transaction;
        END IF;
    END IF;
    IF p_key IS NOT NULL THEN
        INSERT INTO waybill_key AS k (key, version) VALUES (p_key, 1)
        ON CONFLICT (key) DO UPDATE SET version = k.version + 1
        RETURNING k.version INTO v_version;
    END IF;
    INSERT INTO waybill_outbox (occurred_at, key_version, event_id, source, type, key, content_type, headers, payload)
    VALUES (coalesce(p_time, clock_timestamp()), v_version, p_id, p_source, p_type, p_key,
            p_content_type, p_headers, p_payload);
    RETURN v_transaction;
END $$;

-- Ids and keys are locked in sorted order, so that two such calls cannot deadlock with each other.
CREATE OR REPLACE FUNCTION waybill_append_all(
    p_ids text[], p_own_ids boolean[], p_sources text[], p_types text[], p_keys text[], p_times timestamptz[],
    p_content_types text[], p_headers text[], p_payloads bytea[], p_incoming boolean[], p_sender_versions bigint[]
) RETURNS bigint LANGUAGE plpgsql
SET enable_nestloop = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_transaction bigint := pg_current_xact_id()::text::bigint;
    v_written bigint;
BEGIN
    WITH given AS (
        SELECT n, id COLLATE "C" AS id, own_id, source COLLATE "C" AS source, type, key COLLATE "C" AS key,
               occurred_at, content_type, headers, payload, incoming, sender_version
        FROM unnest(p_ids, p_own_ids, p_sources, p_types, p_keys, p_times, p_content_types, p_headers, p_payloads,
                    p_incoming, p_sender_versions)
             WITH ORDINALITY AS g (id, own_id, source, type, key, occurred_at, content_type, headers, payload,
                                   incoming, sender_version, n)
    ), own AS (
        SELECT DISTINCT ON (source, id) source, id, n, type, key FROM given WHERE own_id ORDER BY source, id, n
    ), claimed AS (
        INSERT INTO waybill_claim (consumer, source, event_id, fingerprint)
        SELECT 'publish', source, id, waybill_fingerprint(type, key) FROM own ORDER BY source, id
        ON CONFLICT DO NOTHING
        RETURNING source, event_id AS id
    ), fresh AS (
        SELECT g.*
        FROM given g LEFT JOIN (own JOIN claimed USING (source, id)) c USING (n)
        WHERE NOT g.own_id OR c.n IS NOT NULL
    ), locked AS (
        INSERT INTO waybill_key AS k (key, version)
        SELECT key, count(*) FROM fresh WHERE key IS NOT NULL GROUP BY key ORDER BY key
        ON CONFLICT (key) DO UPDATE SET version = k.version + excluded.version
        RETURNING k.key, k.version
    )
    INSERT INTO waybill_outbox (occurred_at, key_version, event_id, source, type, key, content_type, headers, payload,
                                incoming, sender_version)
    SELECT coalesce(f.occurred_at, clock_timestamp()),
           k.version + 1 - row_number() OVER (PARTITION BY f.key ORDER BY f.n DESC),
           f.id, f.source, f.type, f.key, f.content_type, f.headers, f.payload, f.incoming, f.sender_version
    FROM fresh f LEFT JOIN locked k USING (key)
    ORDER BY f.n;
    GET DIAGNOSTICS v_written = ROW_COUNT;
    IF v_written < cardinality(p_ids) THEN
        PERFORM waybill_refuse_id(id)
        FROM unnest(p_ids, p_own_ids, p_sources, p_types, p_keys) AS g (id, own_id, source, type, key)
        WHERE CASE WHEN own_id THEN waybill_is_reused(source, id, type, key) END;
    END IF;
    RETURN v_transaction;
END $$;

-- Stops a commit that was sent along with an event. The node catches the error, and goes on step by step.
CREATE OR REPLACE FUNCTION waybill_hold_commit() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('waybill.write', true) = 'late' THEN
        RAISE EXCEPTION 'A publish has waited, so Waybill commits it separately. This is harmless.' USING ERRCODE = 'WB002';
    END IF;
    RAISE EXCEPTION 'The sealed types have changed or an id is in use, so Waybill holds a commit back and looks again.'
        USING ERRCODE = 'WB001';
END $$;

-- Moves locked rows to the outbox, or none of them if a lock that they need is taken.
CREATE OR REPLACE FUNCTION waybill_publish_scheduled(p_rows tid[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    e waybill_scheduled;
BEGIN
    FOR e IN SELECT * FROM waybill_scheduled WHERE ctid = ANY (p_rows) ORDER BY due_at, seq LOOP
        IF e.own_id THEN
            -- The claim window starts now, however long the event has waited.
            INSERT INTO waybill_claim (consumer, source, event_id, fingerprint)
            VALUES ('publish', e.source, e.event_id, waybill_fingerprint(e.type, e.key))
            ON CONFLICT (consumer, source, event_id) DO UPDATE SET claimed_at = now(), fingerprint = excluded.fingerprint;
        END IF;
        PERFORM waybill_append(e.event_id, false, e.source, e.type, e.key,
                               coalesce(e.occurred_at, e.due_at), e.content_type, e.headers, e.payload);
    END LOOP;
    DELETE FROM waybill_scheduled WHERE ctid = ANY (p_rows);
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;
