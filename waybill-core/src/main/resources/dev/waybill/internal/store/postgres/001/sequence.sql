-- Moving events from the outbox to the log, and waking nodes.
--
-- The planner settings on functions keep their queries on indexes even if statistics were taken on empty tables.
-- They end with the function, so they never reach a listener's own queries.

-- The log's oid tells installations in one database apart, in channels and advisory locks alike.
CREATE FUNCTION waybill_channel() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT 'waybill:' || 'waybill_log'::regclass::oid::text
$$;

CREATE FUNCTION waybill_notify(p_message text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- A full queue fails the commit, and a wake-up is not worth that.
    IF pg_notification_queue_usage() < 0.5 THEN
        PERFORM pg_notify(waybill_channel(), p_message);
    END IF;
END $$;

-- For publishers in SQL: call it after the commit, and nodes deliver without waiting for their next poll.
CREATE FUNCTION waybill_wake() RETURNS void LANGUAGE sql VOLATILE AS $$
    SELECT waybill_notify('events')
$$;

CREATE FUNCTION waybill_head() RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(
        (SELECT position FROM waybill_log ORDER BY position DESC LIMIT 1),
        (SELECT pruned_through FROM waybill_installation WHERE id = 1));
END $$;

-- Must be the first statement of a READ COMMITTED transaction. Reports which of p_watched are still open, and which
-- types arrived after p_seen, each with one bit per 16 buckets. The types are NULL when they are too many to list.
--
-- The low-water mark spares scans the deleted rows that a long snapshot keeps in the outbox's index. Whoever drew a
-- seq up to v_last had a transaction id before this function takes its own. So once every older transaction has
-- ended, and a later pass has emptied the outbox, no row can appear up to there.
CREATE FUNCTION waybill_sequence(
    p_seen bigint, p_watched bigint[], p_sweep boolean, p_message text,
    OUT o_moved integer, OUT o_unfinished boolean, OUT o_head bigint, OUT o_open bigint[],
    OUT o_types text[], OUT o_bucket_masks bigint[], OUT o_scheduled_in_ms bigint
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    c_max_events constant integer := 2000;
    c_max_bytes constant integer := 32 * 1024 * 1024;
    c_mark_step constant integer := 200;
    v_snapshot pg_snapshot := pg_current_snapshot();
    v_mark waybill_sequencer;
    v_from bigint;
    v_first bigint;
    v_last bigint;
    v_head bigint;
    v_now timestamptz;
BEGIN
    o_moved := 0;
    o_open := '{}';
    IF cardinality(p_watched) > 0 THEN
        o_open := ARRAY(SELECT t FROM unnest(p_watched) t WHERE NOT pg_visible_in_snapshot(t::text::xid8, v_snapshot));
    END IF;

    SELECT * INTO STRICT v_mark FROM waybill_sequencer WHERE id = 1;
    v_from := CASE WHEN p_sweep THEN 0 ELSE v_mark.low_water END;
    SELECT min(seq), max(seq), count(*) = c_max_events OR coalesce(max(total), 0) >= c_max_bytes
    INTO v_first, v_last, o_unfinished
    FROM (
        SELECT seq, octet_length(payload) AS size,
               sum(octet_length(payload)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS total
        FROM waybill_outbox WHERE seq > v_from ORDER BY seq LIMIT c_max_events
    ) o
    WHERE total - size < c_max_bytes;

    IF v_last IS NULL THEN
        NULL;
    ELSIF NOT pg_try_advisory_xact_lock(1463966001, 'waybill_log'::regclass::oid::integer) THEN
        -- The holder's snapshot may be older than the commit that the caller came for.
        o_unfinished := true;
    ELSE
        -- These statements take their snapshots with the lock held: they see the last holder's work, and never a
        -- key's event without its predecessor.
        v_head := waybill_head();
        v_now := clock_timestamp();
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
    IF o_head - p_seen BETWEEN 0 AND 2 * c_max_events THEN
        SELECT coalesce(array_agg(type), '{}'), coalesce(array_agg(mask), '{}') INTO o_types, o_bucket_masks
        FROM (
            SELECT type, bit_or(1::bigint << (bucket / 16)) AS mask
            FROM waybill_log WHERE position > p_seen AND position <= o_head GROUP BY type
        ) t
        -- A small answer fits the socket's buffer, so a frozen client cannot keep the commit waiting.
        HAVING count(*) <= 64;
    END IF;
END $$;

-- The next few events after a position, so that a node that has just sequenced them need not read them lane by lane.
CREATE FUNCTION waybill_fetch(p_after bigint) RETURNS TABLE (
    o_position bigint, o_bucket smallint, o_whole boolean,
    o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint, o_occurred_at timestamptz,
    o_content_type text, o_headers text, o_payload bytea, o_incoming boolean, o_sender_version bigint
) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT position, bucket, whole, event_id, source, type, key, key_version, occurred_at, content_type,
           CASE WHEN whole THEN headers END, CASE WHEN whole THEN payload END, incoming, sender_version
    FROM (
        SELECT *, octet_length(payload) + coalesce(octet_length(headers), 0) <= 4096 AS whole
        FROM waybill_log WHERE position > p_after AND position <= p_after + 256
    ) l
    ORDER BY position;
END $$;
