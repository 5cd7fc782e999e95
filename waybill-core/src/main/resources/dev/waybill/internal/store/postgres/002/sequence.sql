-- The caller says how large a batch may be, so that it can shrink one that does not finish in time.

DROP FUNCTION waybill_sequence(bigint, bigint[], boolean, text);
DROP FUNCTION waybill_publish_due();

-- Must be the first statement of a READ COMMITTED transaction. Reports which of p_watched are still open, and which
-- types arrived after p_seen, each with one bit per 16 buckets. The types are NULL when they are too many to list.
--
-- The low-water mark spares scans the deleted rows that a long snapshot keeps in the outbox's index. Whoever drew a
-- seq up to v_last had a transaction id before this function takes its own. So once every older transaction has
-- ended, and a later call has emptied the outbox, no row can appear up to there.
CREATE FUNCTION waybill_sequence(
    p_seen bigint, p_watched bigint[], p_sweep boolean, p_max_events integer, p_max_bytes integer, p_message text,
    OUT o_moved integer, OUT o_unfinished boolean, OUT o_head bigint, OUT o_open bigint[],
    OUT o_types text[], OUT o_bucket_masks bigint[], OUT o_scheduled_in_ms bigint
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    c_lock_tries constant integer := 4;
    c_mark_step constant integer := 200;
    v_snapshot pg_snapshot := pg_current_snapshot();
    v_mark waybill_sequencer;
    v_from bigint;
    v_first bigint;
    v_last bigint;
    v_head bigint;
    v_now timestamptz;
    v_locked boolean;
BEGIN
    o_moved := 0;
    o_open := '{}';
    IF cardinality(p_watched) > 0 THEN
        o_open := ARRAY(SELECT t FROM unnest(p_watched) t WHERE NOT pg_visible_in_snapshot(t::text::xid8, v_snapshot));
    END IF;

    SELECT * INTO STRICT v_mark FROM waybill_sequencer WHERE id = 1;
    v_from := CASE WHEN p_sweep THEN 0 ELSE v_mark.low_water END;
    SELECT min(seq), max(seq), count(*) = p_max_events OR coalesce(max(total), 0) >= p_max_bytes
    INTO v_first, v_last, o_unfinished
    FROM (
        SELECT seq, octet_length(payload) AS size,
               sum(octet_length(payload)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS total
        FROM waybill_outbox WHERE seq > v_from ORDER BY seq LIMIT p_max_events
    ) o
    WHERE total - size < p_max_bytes;

    IF v_last IS NOT NULL THEN
        -- The holder is usually done within a millisecond, and coming back would take the caller a round trip.
        FOR i IN 1..c_lock_tries LOOP
            v_locked := pg_try_advisory_xact_lock(1463966001, 'waybill_log'::regclass::oid::integer);
            EXIT WHEN v_locked OR i = c_lock_tries;
            PERFORM pg_sleep(0.001);
        END LOOP;
    END IF;

    IF v_last IS NULL THEN
        NULL;
    ELSIF NOT v_locked THEN
        -- The holder's snapshot may be older than the commit that the caller came for.
        o_unfinished := true;
    ELSE
        -- These statements take their snapshots with the lock held: they see the last holder's work, and never a
        -- key's event without its predecessor.
        v_head := waybill_head();
        v_now := clock_timestamp();
        -- A crash only puts these events back in the outbox. Whoever commits something about them flushes this too.
        PERFORM set_config('synchronous_commit', 'off', true);
        WITH taken AS (
            DELETE FROM waybill_outbox WHERE seq > v_from AND seq <= v_last RETURNING *
        )
        INSERT INTO waybill_log (position, sequenced_at, occurred_at, key_version, sender_version, bucket, incoming,
                                 event_id, source, type, key, content_type, headers, payload)
        SELECT v_head + row_number() OVER (ORDER BY seq), v_now, occurred_at, key_version, sender_version,
               ('x' || encode(substr(sha256(convert_to(coalesce(key, event_id), 'UTF8')), 1, 2), 'hex'))::bit(10)::integer,
               incoming, event_id, source, type, key, content_type, headers, payload
        FROM taken;
        GET DIAGNOSTICS o_moved = ROW_COUNT;

        IF v_first <= v_mark.low_water OR v_mark.next_after > pg_current_xact_id() THEN
            -- The sequence or the transaction ids went back, as after a move to another server.
            UPDATE waybill_sequencer SET low_water = 0, next_low_water = 0, next_after = '0' WHERE id = 1;
        ELSIF v_last >= v_mark.next_low_water + c_mark_step AND pg_snapshot_xmin(v_snapshot) > v_mark.next_after THEN
            UPDATE waybill_sequencer
            SET low_water = v_mark.next_low_water, next_low_water = v_last, next_after = pg_current_xact_id()
            WHERE id = 1;
        END IF;
        IF o_moved > 0 THEN
            PERFORM waybill_notify(p_message);
        END IF;
    END IF;

    o_scheduled_in_ms := waybill_next_scheduled();
    o_head := coalesce(v_head + o_moved, waybill_head());
    IF o_head - p_seen BETWEEN 0 AND 2 * p_max_events THEN
        SELECT coalesce(array_agg(type), '{}'), coalesce(array_agg(mask), '{}') INTO o_types, o_bucket_masks
        FROM (
            SELECT type, bit_or(1::bigint << (bucket / 16)) AS mask
            FROM waybill_log WHERE position > p_seen AND position <= o_head GROUP BY type
        ) t
        -- A small answer fits the socket's buffer, so a frozen client cannot keep the commit waiting.
        HAVING count(*) <= 64;
    END IF;
END $$;

-- Publishes some of the events that are due, and returns how many. A key that an open transaction holds is left for
-- later, so that it delays no other. One node does this at a time, which keeps a key's events in their order.
CREATE FUNCTION waybill_publish_due(p_max_events integer, p_max_bytes integer) RETURNS integer LANGUAGE plpgsql
SET lock_timeout = '5ms' SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    -- Each busy key costs a wait, however small the batch, so the search for free ones ends well before a timeout.
    v_deadline timestamptz := statement_timestamp()
        + least(interval '1 second', nullif(current_setting('statement_timeout'), '0')::interval / 2);
    v_busy_keys text[] := '{}';
    v_rows tid[];
    v_key record;
    v_moved integer := 0;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1463966003, 'waybill_log'::regclass::oid::integer) THEN
        RETURN 0;
    END IF;
    WHILE v_moved = 0 AND clock_timestamp() < v_deadline LOOP
        v_rows := ARRAY(
            SELECT ctid FROM (
                SELECT ctid, size, sum(size) OVER (ORDER BY due_at, seq ROWS UNBOUNDED PRECEDING) AS total
                FROM (
                    SELECT ctid, due_at, seq, octet_length(payload) AS size FROM waybill_scheduled
                    WHERE due_at <= statement_timestamp() AND (key IS NULL OR key <> ALL (v_busy_keys))
                    ORDER BY due_at, seq LIMIT p_max_events FOR UPDATE SKIP LOCKED
                ) due
            ) sized WHERE total - size < p_max_bytes);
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
                EXIT WHEN clock_timestamp() >= v_deadline;
            END IF;
        END LOOP;
    END LOOP;
    RETURN v_moved;
END $$;
