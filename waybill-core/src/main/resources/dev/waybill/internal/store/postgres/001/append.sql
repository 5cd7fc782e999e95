-- Writing to the outbox. The sequencer relies on two orders here: a key's lock comes before the row's seq,
-- and so does the transaction id. Both appends return that id.

CREATE FUNCTION waybill_append(
    p_id text, p_own_id boolean, p_source text, p_type text, p_key text, p_time timestamptz,
    p_content_type text, p_headers text, p_payload bytea
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_transaction bigint := pg_current_xact_id()::text::bigint;
    v_version bigint;
BEGIN
    IF p_own_id THEN
        INSERT INTO waybill_claim (consumer, source, event_id) VALUES ('publish', p_source, p_id)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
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
CREATE FUNCTION waybill_append_all(
    p_ids text[], p_own_ids boolean[], p_sources text[], p_types text[], p_keys text[], p_times timestamptz[],
    p_content_types text[], p_headers text[], p_payloads bytea[], p_incoming boolean[], p_sender_versions bigint[]
) RETURNS bigint LANGUAGE plpgsql
SET enable_nestloop = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_transaction bigint := pg_current_xact_id()::text::bigint;
BEGIN
    WITH given AS (
        SELECT n, id COLLATE "C" AS id, own_id, source COLLATE "C" AS source, type, key COLLATE "C" AS key,
               occurred_at, content_type, headers, payload, incoming, sender_version
        FROM unnest(p_ids, p_own_ids, p_sources, p_types, p_keys, p_times, p_content_types, p_headers, p_payloads,
                    p_incoming, p_sender_versions)
             WITH ORDINALITY AS g (id, own_id, source, type, key, occurred_at, content_type, headers, payload,
                                   incoming, sender_version, n)
    ), own AS (
        SELECT source, id, min(n) AS n FROM given WHERE own_id GROUP BY source, id
    ), claimed AS (
        INSERT INTO waybill_claim (consumer, source, event_id)
        SELECT 'publish', source, id FROM own ORDER BY source, id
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
    RETURN v_transaction;
END $$;

-- Counts the events that a node keeps back until the commit, and returns the count as it was. A rollback to a savepoint
-- undoes the setting, and so does RESET ALL. Only the rollback also closes the cursor.
CREATE FUNCTION waybill_tally(p_more integer, p_last boolean) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    v_before integer := nullif(current_setting('waybill.tally', true), '');
    v_witness refcursor := 'events_kept_back';
BEGIN
    IF v_before IS NULL THEN
        IF EXISTS (SELECT FROM pg_cursors WHERE name = v_witness::text) THEN
            RAISE EXCEPTION 'RESET ALL has erased the count of the events that this transaction published. Reset settings by name, or use SET LOCAL.'
                USING ERRCODE = 'invalid_transaction_state';
        END IF;
        OPEN v_witness FOR SELECT;
        v_before := 0;
    END IF;
    PERFORM set_config('waybill.tally', CASE WHEN p_last THEN 0 ELSE v_before + p_more END::text, true);
    RETURN v_before;
END $$;

-- Stops a commit that was sent along with an event. The node catches the error, and goes on step by step.
CREATE FUNCTION waybill_hold_commit() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('waybill.write', true) = 'late' THEN
        RAISE EXCEPTION 'A publish has waited, so Waybill commits it separately. This is harmless.' USING ERRCODE = 'WB002';
    END IF;
    RAISE EXCEPTION 'The sealed types have changed, so Waybill publishes again. This is harmless.' USING ERRCODE = 'WB001';
END $$;
