-- The recovery poll: one query that finds all the work there is for a node's subscriptions.

-- A subscription's cursors, found from the newest generation of each.
CREATE FUNCTION waybill_lanes(p_subscription integer) RETURNS SETOF waybill_cursor LANGUAGE sql STABLE AS $$
    WITH RECURSIVE lanes AS (
        (SELECT * FROM waybill_cursor WHERE subscription_id = p_subscription
         ORDER BY first_bucket DESC, generation DESC LIMIT 1)
        UNION ALL
        SELECT lower.* FROM lanes l, LATERAL (
            SELECT * FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket < l.first_bucket
            ORDER BY first_bucket DESC, generation DESC LIMIT 1) lower
        WHERE l.first_bucket > 0
    )
    SELECT * FROM lanes
$$;

-- Moves to the head every cursor that wants nothing in between. One scan of the log's recent types serves them all.
CREATE FUNCTION waybill_advance_idle(p_subscriptions integer[], p_head bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    c_window constant integer := 50000;
    v_from bigint;
BEGIN
    -- A backlog is not scanned for the sake of the lanes that are working through it.
    SELECT c.position INTO v_from
    FROM (
        SELECT subscription_id, position FROM unnest(p_subscriptions) s (id), waybill_lanes(s.id)
        WHERE position < p_head AND position >= p_head - c_window ORDER BY position OFFSET 0
    ) c
    WHERE (SELECT true FROM waybill_log l, waybill_subscription_type t
           WHERE t.subscription_id = c.subscription_id AND l.position > c.position AND l.position <= c.position + 200
             AND l.type LIKE t.like_pattern LIMIT 1) IS NULL
    ORDER BY c.position LIMIT 1;
    IF v_from IS NULL THEN
        RETURN;
    END IF;
    WITH recent AS MATERIALIZED (
        SELECT type, max(position) AS last FROM waybill_log
        WHERE position > v_from AND position <= p_head GROUP BY type
    ), idle AS MATERIALIZED (
        SELECT c.subscription_id, c.first_bucket, c.stamp
        FROM unnest(p_subscriptions) s (id), waybill_lanes(s.id) c
        WHERE c.position >= v_from AND c.position < p_head
          AND (SELECT true FROM waybill_subscription_type t, recent r
               WHERE t.subscription_id = c.subscription_id AND r.last > c.position AND r.type LIKE t.like_pattern
               LIMIT 1) IS NULL
    ), locked AS MATERIALIZED (
        -- The stamp rules out a cursor whose subscription gained a type since this statement began.
        SELECT l.* FROM idle i, LATERAL (
            SELECT c.ctid FROM waybill_cursor c
            WHERE (c.subscription_id, c.first_bucket, c.generation, c.stamp)
                = (i.subscription_id, i.first_bucket, i.stamp / 64, i.stamp)
            FOR UPDATE SKIP LOCKED
        ) l
    )
    UPDATE waybill_cursor c SET position = p_head, stamp = c.stamp + 1, moved_at = clock_timestamp()
    WHERE c.ctid = ANY (ARRAY(SELECT * FROM locked));
END $$;

-- Returns one row about the installation, then one per lane that is not paused. It also notes that the subscriptions
-- are attended, at most every 15 seconds, so that most idle polls write nothing.
CREATE FUNCTION waybill_survey(p_subscriptions integer[], p_sweep boolean, p_poll_ms bigint)
RETURNS TABLE (
    o_head bigint, o_behind boolean, o_subscription integer, o_first_bucket integer, o_last_bucket integer,
    o_due_in_ms bigint
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_from bigint := CASE WHEN p_sweep THEN 0 ELSE (SELECT low_water FROM waybill_sequencer WHERE id = 1) END;
BEGIN
    IF current_setting('transaction_read_only')::boolean THEN
        RAISE EXCEPTION 'the database is read-only' USING ERRCODE = 'read_only_sql_transaction';
    END IF;
    PERFORM set_config('tcp_user_timeout', '20000', true);
    -- The outbox before the head: an event that another node moves meanwhile shows in one or the other.
    o_behind := (SELECT seq FROM waybill_outbox WHERE seq > v_from ORDER BY seq LIMIT 1) IS NOT NULL;
    o_head := waybill_head();
    o_due_in_ms := waybill_next_scheduled();
    RETURN NEXT;

    UPDATE waybill_subscription SET attended_until = now() + (p_poll_ms + 30000) * interval '1 ms'
    WHERE id = ANY (ARRAY(
        SELECT id FROM waybill_subscription
        WHERE id = ANY (p_subscriptions)
          AND coalesce(attended_until, '-infinity') < now() + (p_poll_ms + 15000) * interval '1 ms'
        FOR NO KEY UPDATE SKIP LOCKED));

    PERFORM waybill_advance_idle(p_subscriptions, o_head);
    RETURN QUERY
    SELECT NULL::bigint, c.position < o_head, c.subscription_id, c.first_bucket, c.last_bucket,
           ceil(extract(epoch FROM p.due_at - clock_timestamp()) * 1000)::bigint
    FROM waybill_subscription s
    LEFT JOIN LATERAL (
        SELECT due_at FROM waybill_pending WHERE subscription_id = s.id AND due_at IS NOT NULL ORDER BY due_at LIMIT 1
    ) p ON true
    CROSS JOIN LATERAL waybill_lanes(s.id) c
    WHERE s.id = ANY (p_subscriptions) AND NOT s.paused;
END $$;
