-- Events to be published later.

-- Each event has a time or a delay. Returns the transaction's id.
CREATE FUNCTION waybill_schedule(
    p_ids text[], p_own_ids boolean[], p_sources text[], p_types text[], p_keys text[], p_times timestamptz[],
    p_content_types text[], p_headers text[], p_payloads bytea[], p_due_at timestamptz[], p_delays interval[]
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_now timestamptz := clock_timestamp();
BEGIN
    WITH given AS (
        SELECT * FROM unnest(p_ids, p_own_ids, p_sources, p_types, p_keys, p_times, p_content_types, p_headers,
                             p_payloads, p_due_at, p_delays) WITH ORDINALITY
            AS g (id, own_id, source, type, key, occurred_at, content_type, headers, payload, due_at, delay, n)
    ), claimed AS (
        INSERT INTO waybill_claim (consumer, source, event_id)
        SELECT 'publish', source, id FROM given WHERE own_id ORDER BY source COLLATE "C", id COLLATE "C"
        ON CONFLICT DO NOTHING
        RETURNING source, event_id
    )
    INSERT INTO waybill_scheduled (source, event_id, due_at, occurred_at, own_id, type, key, content_type, headers, payload)
    SELECT source, id, coalesce(due_at, v_now + delay), occurred_at, own_id, type, key, content_type, headers, payload
    FROM given WHERE NOT own_id OR (source, id) IN (SELECT * FROM claimed) ORDER BY n
    ON CONFLICT DO NOTHING;
    RETURN pg_current_xact_id()::text::bigint;
END $$;

-- A cancelled event frees its id, so that it can be scheduled for another time.
CREATE FUNCTION waybill_cancel(p_source text, p_id text) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
BEGIN
    DELETE FROM waybill_scheduled WHERE event_id = p_id AND source = p_source;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    DELETE FROM waybill_claim WHERE consumer = 'publish' AND source = p_source AND event_id = p_id;
    RETURN true;
END $$;

CREATE FUNCTION waybill_next_scheduled() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT ceil(extract(epoch FROM due_at - clock_timestamp()) * 1000)
            FROM waybill_scheduled ORDER BY due_at, seq LIMIT 1);
END $$;

-- Moves locked rows to the outbox, or none of them if a lock that they need is taken.
CREATE FUNCTION waybill_publish_scheduled(p_rows tid[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    e waybill_scheduled;
BEGIN
    FOR e IN SELECT * FROM waybill_scheduled WHERE ctid = ANY (p_rows) ORDER BY due_at, seq LOOP
        IF e.own_id THEN
            -- The claim window starts now, however long the event has waited.
            INSERT INTO waybill_claim (consumer, source, event_id) VALUES ('publish', e.source, e.event_id)
            ON CONFLICT (consumer, source, event_id) DO UPDATE SET claimed_at = now();
        END IF;
        PERFORM waybill_append(e.event_id, false, e.source, e.type, e.key,
                               coalesce(e.occurred_at, e.due_at), e.content_type, e.headers, e.payload);
    END LOOP;
    DELETE FROM waybill_scheduled WHERE ctid = ANY (p_rows);
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

-- Publishes some of the events that are due, and returns how many. A key that an open transaction holds is left for
-- later, so that it delays no other. One node does this at a time, which keeps a key's events in their order.
CREATE FUNCTION waybill_publish_due() RETURNS integer LANGUAGE plpgsql
SET lock_timeout = '5ms' SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_busy_keys text[] := '{}';
    v_rows tid[];
    v_key record;
    v_moved integer := 0;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1463966003, 'waybill_log'::regclass::oid::integer) THEN
        RETURN 0;
    END IF;
    WHILE v_moved = 0 AND clock_timestamp() < statement_timestamp() + interval '1 second' LOOP
        v_rows := ARRAY(
            SELECT ctid FROM (
                SELECT ctid, size, sum(size) OVER (ORDER BY due_at, seq ROWS UNBOUNDED PRECEDING) AS total
                FROM (
                    SELECT ctid, due_at, seq, octet_length(payload) AS size FROM waybill_scheduled
                    WHERE due_at <= statement_timestamp() AND (key IS NULL OR key <> ALL (v_busy_keys))
                    ORDER BY due_at, seq LIMIT 200 FOR UPDATE SKIP LOCKED
                ) due
            ) sized WHERE total - size < 16 * 1024 * 1024);
        EXIT WHEN cardinality(v_rows) = 0;
        IF waybill_publish_scheduled(v_rows) THEN
            RETURN cardinality(v_rows);
        END IF;
        FOR v_key IN SELECT key, array_agg(ctid) AS rows FROM waybill_scheduled WHERE ctid = ANY (v_rows) GROUP BY key
        LOOP
            IF waybill_publish_scheduled(v_key.rows) THEN
                v_moved := v_moved + cardinality(v_key.rows);
            ELSIF v_key.key IS NULL THEN
                RETURN v_moved;
            ELSE
                v_busy_keys := v_busy_keys || v_key.key;
            END IF;
        END LOOP;
    END LOOP;
    RETURN v_moved;
END $$;
