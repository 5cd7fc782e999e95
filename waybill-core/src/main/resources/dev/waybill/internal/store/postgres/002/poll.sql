-- The recovery poll: one query that finds all the work there is for a node's subscriptions.

-- The lanes that want nothing between their cursors and the head, or NULL. One scan of the log's recent types, of at
-- most p_window rows, serves them all.
CREATE FUNCTION waybill_idle_lanes(p_subscriptions integer[], p_head bigint, p_window integer)
RETURNS waybill_cursor[] LANGUAGE plpgsql AS $$
DECLARE
    v_from bigint;
BEGIN
    -- A backlog is not scanned for the sake of the lanes that are working through it.
    SELECT c.position INTO v_from
    FROM (
        SELECT subscription_id, position FROM unnest(p_subscriptions) s (id), waybill_lanes(s.id)
        WHERE position < p_head AND position >= p_head - p_window ORDER BY position OFFSET 0
    ) c
    WHERE (SELECT true FROM waybill_log l, waybill_subscription_type t
           WHERE t.subscription_id = c.subscription_id AND l.position > c.position AND l.position <= c.position + 200
             AND l.type LIKE t.like_pattern LIMIT 1) IS NULL
    ORDER BY c.position LIMIT 1;
    IF v_from IS NULL THEN
        RETURN NULL;
    END IF;
    RETURN (
        WITH recent AS MATERIALIZED (
            SELECT type, max(position) AS last FROM waybill_log
            WHERE position > v_from AND position <= p_head GROUP BY type
        )
        SELECT array_agg(c) FROM unnest(p_subscriptions) s (id), waybill_lanes(s.id) c
        WHERE c.position >= v_from AND c.position < p_head
          AND (SELECT true FROM waybill_subscription_type t, recent r
               WHERE t.subscription_id = c.subscription_id AND r.last > c.position AND r.type LIKE t.like_pattern
               LIMIT 1) IS NULL);
END $$;

-- Moves idle cursors to the head, so that they do not hold pruning back. To move them all at each poll would multiply
-- the WAL of a quiet installation, so it takes the hindmost few, and those that would make the next scan long.
CREATE FUNCTION waybill_advance_some(p_idle waybill_cursor[], p_head bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE waybill_cursor
    SET position = p_head, stamp = waybill_new_stamp(), generation = waybill_next_generation(generation),
        moved_at = clock_timestamp()
    WHERE ctid = ANY (ARRAY(
        SELECT locked.ctid
        FROM (SELECT *, row_number() OVER (ORDER BY position) AS place FROM unnest(p_idle)) i, LATERAL (
            -- The stamp rules out a cursor whose subscription gained a type since it was read.
            SELECT c.ctid FROM waybill_cursor c
            WHERE (c.subscription_id, c.first_bucket, c.generation, c.stamp)
                = (i.subscription_id, i.first_bucket, i.generation, i.stamp)
            FOR UPDATE SKIP LOCKED
        ) locked
        WHERE i.place <= 8 OR i.position < p_head - 2000));
END $$;

-- Returns one row about the installation, then one per lane that is not paused. It also notes that the subscriptions
-- are attended, at most every 15 seconds, so that most idle polls write nothing.
CREATE FUNCTION waybill_poll(p_subscriptions integer[], p_sweep boolean, p_poll_ms bigint, p_window integer)
RETURNS TABLE (
    o_head bigint, o_behind boolean, o_subscription integer, o_first_bucket integer, o_last_bucket integer,
    o_due_in_ms bigint, o_split_off boolean, o_slow boolean, o_tenant text
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_from bigint := CASE WHEN p_sweep THEN 0 ELSE (SELECT low_water FROM waybill_sequencer WHERE id = 1) END;
    v_idle waybill_cursor[];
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

    v_idle := waybill_idle_lanes(p_subscriptions, o_head, p_window);
    IF v_idle IS NOT NULL THEN
        PERFORM waybill_advance_some(v_idle, o_head);
    END IF;
    RETURN QUERY
    SELECT NULL::bigint,
           c.position < o_head AND (c.subscription_id, c.first_bucket, c.stamp)
               NOT IN (SELECT subscription_id, first_bucket, stamp FROM unnest(v_idle)),
           c.subscription_id, c.first_bucket, c.last_bucket,
           ceil(extract(epoch FROM p.due_at - clock_timestamp()) * 1000)::bigint, c.split_off,
           (c.slow_until > now()) IS TRUE, c.tenant::text
    FROM waybill_subscription s
    LEFT JOIN LATERAL (
        SELECT due_at FROM waybill_pending WHERE subscription_id = s.id AND due_at IS NOT NULL ORDER BY due_at LIMIT 1
    ) p ON true
    CROSS JOIN LATERAL waybill_lanes(s.id) c
    WHERE s.id = ANY (p_subscriptions) AND NOT s.paused AND NOT c.paused;
END $$;
