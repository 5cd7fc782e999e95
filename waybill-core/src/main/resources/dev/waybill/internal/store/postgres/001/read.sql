-- Reading a lane. It takes no lock, so that a client frozen while it receives payloads holds nothing up.

-- One row if the subscription wants the event, none otherwise.
CREATE FUNCTION waybill_wants(
    p_subscription integer, p_type text, p_position bigint, p_time timestamptz, p_incoming boolean
) RETURNS SETOF boolean LANGUAGE sql STABLE AS $$
    SELECT true FROM waybill_subscription_type t
    WHERE t.subscription_id = p_subscription AND p_type LIKE t.like_pattern
      AND (p_position > t.after_position OR (p_time >= t.history_from AND p_position > t.history_after))
      AND (NOT p_incoming OR (SELECT wants_incoming FROM waybill_subscription WHERE id = p_subscription))
    LIMIT 1
$$;

-- The slow, exact test of whether an event ahead of a cursor is still to be delivered.
CREATE FUNCTION waybill_is_owed(p_subscription integer, p_position bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT (SELECT * FROM waybill_wants(p_subscription, l.type, l.position, l.occurred_at, l.incoming)) IS NOT NULL
           AND (SELECT true FROM waybill_pending WHERE position = p_position AND subscription_id = p_subscription) IS NULL
           AND (SELECT true FROM waybill_claim c WHERE c.consumer = 'listener:' || p_subscription
                AND c.source = l.source AND c.event_id = l.event_id) IS NULL
        FROM waybill_log l WHERE l.position = p_position);
END $$;

-- A subscription's patterns, and the position past which they alone decide what it gets.
CREATE FUNCTION waybill_filter(p_subscription integer)
RETURNS TABLE (patterns text[], plain_after bigint, paused boolean, incoming boolean) LANGUAGE sql STABLE AS $$
    SELECT t.patterns, greatest(t.history_end, s.replayed_through), s.paused, s.wants_incoming
    FROM waybill_subscription s, (
        SELECT array_agg(like_pattern) AS patterns, max(after_position) AS history_end
        FROM waybill_subscription_type WHERE subscription_id = p_subscription
    ) t
    WHERE s.id = p_subscription
$$;

-- The events that a lane has yet to reach, up to a position. The planner inlines it.
CREATE FUNCTION waybill_ahead(
    p_cursor waybill_cursor, p_patterns text[], p_incoming boolean, p_plain_after bigint, p_through bigint
) RETURNS SETOF waybill_log LANGUAGE sql STABLE AS $$
    SELECT * FROM waybill_log l
    WHERE l.position > (p_cursor).position AND l.position <= p_through
      AND l.bucket BETWEEN (p_cursor).first_bucket AND (p_cursor).last_bucket AND l.type LIKE ANY (p_patterns)
      AND (p_incoming OR NOT l.incoming)
      AND (l.position > p_plain_after OR waybill_is_owed((p_cursor).subscription_id, l.position))
$$;

-- A key's pending rows are found with ranges rather than "=", so that only the index by key gives their order. While one
-- key has most of the rows, the planner would otherwise look for every other key along the primary key.
CREATE FUNCTION waybill_last_of_key(p_subscription integer, p_key text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT position FROM waybill_pending
    WHERE subscription_id = p_subscription AND order_key BETWEEN p_key AND p_key
    ORDER BY order_key DESC, position DESC LIMIT 1
$$;

CREATE FUNCTION waybill_next_of_key(p_subscription integer, p_key text, p_after bigint, p_limit integer)
RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT position FROM waybill_pending
    WHERE subscription_id = p_subscription AND (order_key, position) > (p_key, p_after) AND order_key <= p_key
    ORDER BY order_key, position LIMIT p_limit
$$;

-- The due rows of a lane, oldest first. Those not tried yet are followed by the rows that wait behind them. Their keys
-- share the room, because a relay sends one event per key at a time.
CREATE FUNCTION waybill_due(p_cursor waybill_cursor, p_known text[], p_limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_due record;
    v_positions bigint[] := '{}';
BEGIN
    FOR v_due IN
        SELECT d.*, p_limit - count(*) OVER () AS room, count(*) FILTER (WHERE leads) OVER () AS queues
        FROM (
            SELECT position, order_key, due_at,
                   order_key IS NOT NULL AND attempts = 0 AND error IS NULL AND NOT overtook AS leads
            FROM waybill_pending
            WHERE subscription_id = p_cursor.subscription_id AND due_at <= statement_timestamp()
              AND bucket BETWEEN p_cursor.first_bucket AND p_cursor.last_bucket AND type LIKE ANY (p_known)
            ORDER BY due_at LIMIT p_limit
        ) d ORDER BY due_at
    LOOP
        v_positions := v_positions || v_due.position;
        IF v_due.leads AND v_due.room > 0 THEN
            v_positions := v_positions || ARRAY(
                SELECT * FROM waybill_next_of_key(
                    p_cursor.subscription_id, v_due.order_key, v_due.position,
                    least(ceil(v_due.room::numeric / v_due.queues), p_limit - cardinality(v_positions))::integer));
        END IF;
        EXIT WHEN cardinality(v_positions) >= p_limit;
    END LOOP;
    RETURN v_positions;
END $$;

-- Returns one row about the lane, then events: either due ones from the pending table or the next from the log.
-- A paused lane gives nothing. Being STABLE, it reads all of that in one snapshot.
-- o_plain_to is the lane's last bucket, if p_known and the buckets alone decide what the lane delivers next.
-- The events end with the one that reaches p_max_bytes.
-- A payload is left out if it is larger than p_max_payload, or if its event is held behind its key.
CREATE FUNCTION waybill_read(
    p_subscription integer, p_lane integer, p_known text[], p_ordered boolean, p_pending_first boolean,
    p_limit integer, p_max_bytes integer, p_max_payload integer
) RETURNS TABLE (
    o_position bigint, o_stamp bigint, o_scanned_through bigint, o_head bigint, o_due_in_ms bigint,
    o_state text, o_attempts integer, o_tried boolean, o_token bigint, o_size integer,
    o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint, o_occurred_at timestamptz,
    o_content_type text, o_headers text, o_payload bytea, o_incoming boolean, o_sender_version bigint,
    o_outage_ms bigint, o_plain_to integer
) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    c_max_scan constant integer := 20000;
    v_lane record;
    v_cursor waybill_cursor;
BEGIN
    SELECT c::waybill_cursor AS cursor_row, t.patterns, t.incoming, t.plain_after, waybill_head() AS head,
           (SELECT position FROM waybill_log WHERE position > c.position ORDER BY position LIMIT 1) AS next_position,
           (SELECT due_at FROM waybill_pending
            WHERE subscription_id = p_subscription AND due_at IS NOT NULL
              AND bucket BETWEEN c.first_bucket AND c.last_bucket AND type LIKE ANY (p_known)
            ORDER BY due_at LIMIT 1) AS due_at,
           p_ordered AND (SELECT true FROM waybill_pending WHERE subscription_id = p_subscription
                          AND order_key IS NOT NULL ORDER BY order_key DESC LIMIT 1) IS NOT NULL AS holds_keys
    INTO v_lane
    FROM (
        SELECT * FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = p_lane
        ORDER BY generation DESC LIMIT 1
    ) c, waybill_filter(p_subscription) t
    WHERE NOT t.paused;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    v_cursor := v_lane.cursor_row;
    o_position := v_cursor.position;
    o_stamp := v_cursor.stamp;
    o_head := v_lane.head;
    o_due_in_ms := ceil(extract(epoch FROM v_lane.due_at - statement_timestamp()) * 1000);

    IF o_due_in_ms <= 0 AND (p_pending_first OR o_position >= o_head) THEN
        RETURN NEXT;
        RETURN QUERY
        SELECT e.position, NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint,
               e.state, e.attempts, e.tried, e.token, e.size,
               e.event_id, e.source, e.type, e.key, e.key_version, e.occurred_at, e.content_type, e.headers,
               CASE WHEN e.size <= p_max_payload THEN e.payload END, e.incoming, e.sender_version,
               (extract(epoch FROM statement_timestamp() - e.outage_since) * 1000)::bigint, NULL::integer
        FROM (
            SELECT d.n, r.*, sum(r.size) OVER (ORDER BY d.n ROWS UNBOUNDED PRECEDING) AS total
            FROM unnest(waybill_due(v_cursor, p_known, p_limit)) WITH ORDINALITY d (position, n), LATERAL (
                SELECT l.*, octet_length(l.payload) + coalesce(octet_length(l.headers), 0) AS size,
                       p.state, p.attempts, p.attempts > 0 OR p.error IS NOT NULL AS tried, p.token, p.outage_since
                FROM waybill_log l, waybill_pending p
                WHERE l.position = d.position AND p.position = d.position AND p.subscription_id = p_subscription
                OFFSET 0
            ) r
        ) e
        WHERE e.total - e.size < p_max_bytes ORDER BY e.n;
        RETURN;
    END IF;

    o_scanned_through := greatest(o_position, least(o_head, v_lane.next_position + c_max_scan));
    IF v_lane.due_at IS NULL AND NOT v_lane.holds_keys AND v_lane.incoming AND o_position >= v_lane.plain_after
            AND v_lane.patterns @> p_known AND v_lane.patterns <@ p_known THEN
        o_plain_to := v_cursor.last_bucket;
    END IF;
    RETURN NEXT;
    IF v_lane.next_position IS NOT NULL THEN
        RETURN QUERY
        SELECT e.position, NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint,
               CASE WHEN e.held THEN 'waiting' END, 0, false, NULL::bigint, e.size,
               e.event_id, e.source, e.type, e.key, e.key_version, e.occurred_at, e.content_type,
               CASE WHEN NOT e.held THEN e.headers END,
               CASE WHEN NOT e.held AND e.size <= p_max_payload THEN e.payload END,
               e.incoming, e.sender_version, NULL::bigint, NULL::integer
        FROM (
            SELECT w.*, s.size, sum(s.size) OVER (ORDER BY w.position ROWS UNBOUNDED PRECEDING) AS total
            FROM (
                SELECT l.*, v_lane.holds_keys
                            AND (SELECT * FROM waybill_last_of_key(p_subscription, l.key)) IS NOT NULL AS held
                FROM waybill_ahead(v_cursor, v_lane.patterns, v_lane.incoming, v_lane.plain_after, o_scanned_through) l
                ORDER BY l.position LIMIT p_limit
            ) w, LATERAL (
                SELECT CASE WHEN w.held THEN 0
                            ELSE octet_length(w.payload) + coalesce(octet_length(w.headers), 0) END AS size
            ) s
        ) e
        WHERE e.total - e.size < p_max_bytes ORDER BY e.position;
    END IF;
END $$;
