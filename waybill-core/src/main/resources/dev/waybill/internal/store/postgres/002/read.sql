-- Reading a lane. It takes no lock, so that a client frozen while it receives payloads holds nothing up.

DROP FUNCTION waybill_read;
DROP FUNCTION waybill_fetch;

-- Returns one row about the lane, then events: either due ones from the pending table or the next from the log.
-- A paused lane gives nothing. Being STABLE, it reads all of that in one snapshot.
-- o_plain says that p_known and the lane's buckets and tenants alone decide what the lane delivers next.
-- The events end with the one that reaches p_max_bytes.
-- A payload is left out if it is larger than p_max_payload, or if its event is held behind its key.
CREATE FUNCTION waybill_read(
    p_subscription integer, p_lane integer, p_known text[], p_ordered boolean, p_pending_first boolean,
    p_limit integer, p_max_bytes integer, p_max_payload integer, p_max_scan integer
) RETURNS TABLE (
    o_position bigint, o_stamp bigint, o_scanned_through bigint, o_head bigint, o_due_in_ms bigint,
    o_state text, o_attempts integer, o_tried boolean, o_token bigint, o_size integer,
    o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint, o_occurred_at timestamptz,
    o_content_type text, o_headers text, o_payload bytea, o_incoming boolean, o_sender_version bigint,
    o_outage_ms bigint, o_bucket smallint,
    o_last_bucket integer, o_generation bigint, o_head_at timestamptz, o_slots integer, o_plain boolean,
    o_tenant text, o_without_tenants text
) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_lane record;
    v_cursor waybill_cursor;
BEGIN
    SELECT c::waybill_cursor AS cursor_row, t.patterns, t.incoming, t.plain_after,
           coalesce(newest.position, 0) AS head, newest.sequenced_at AS head_at,
           (SELECT slots FROM waybill_subscription WHERE id = p_subscription) AS slots,
           (SELECT position FROM waybill_log WHERE position > c.position ORDER BY position LIMIT 1) AS next_position,
           (SELECT due_at FROM waybill_pending
            WHERE subscription_id = p_subscription AND due_at IS NOT NULL
              AND waybill_owns(c::waybill_cursor, bucket, tenant) AND type LIKE ANY (p_known)
            ORDER BY due_at LIMIT 1) AS due_at,
           p_ordered AND (SELECT true FROM waybill_pending WHERE subscription_id = p_subscription
                          AND order_key IS NOT NULL ORDER BY order_key DESC LIMIT 1) IS NOT NULL AS holds_keys
    INTO v_lane
    FROM (
        SELECT * FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = p_lane
        ORDER BY generation DESC LIMIT 1
    ) c
    CROSS JOIN waybill_filter(p_subscription) t
    LEFT JOIN (SELECT position, sequenced_at FROM waybill_log ORDER BY position DESC LIMIT 1) newest ON true
    WHERE NOT t.paused AND NOT c.paused;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    v_cursor := v_lane.cursor_row;
    o_position := v_cursor.position;
    o_stamp := v_cursor.stamp;
    o_generation := v_cursor.generation;
    o_last_bucket := v_cursor.last_bucket;
    o_tenant := v_cursor.tenant;
    o_without_tenants := v_cursor.without_tenants;
    o_head := v_lane.head;
    o_head_at := v_lane.head_at;
    o_slots := v_lane.slots;
    o_due_in_ms := ceil(extract(epoch FROM v_lane.due_at - statement_timestamp()) * 1000);

    IF o_due_in_ms <= 0 AND (p_pending_first OR o_position >= o_head) THEN
        RETURN NEXT;
        RETURN QUERY
        SELECT e.position, NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint,
               e.state, e.attempts, e.tried, e.token, e.size,
               e.event_id, e.source, e.type, e.key, e.key_version, e.occurred_at, e.content_type, e.headers,
               CASE WHEN e.size <= p_max_payload THEN e.payload END, e.incoming, e.sender_version,
               (extract(epoch FROM statement_timestamp() - e.outage_since) * 1000)::bigint, e.bucket,
               NULL::integer, NULL::bigint, NULL::timestamptz, NULL::integer, NULL::boolean, NULL::text, NULL::text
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

    o_scanned_through := greatest(o_position, least(o_head, v_lane.next_position + p_max_scan));
    o_plain := v_lane.due_at IS NULL AND NOT v_lane.holds_keys AND v_lane.incoming AND o_position >= v_lane.plain_after
        AND v_lane.patterns @> p_known AND v_lane.patterns <@ p_known;
    RETURN NEXT;
    IF v_lane.next_position IS NOT NULL THEN
        RETURN QUERY
        SELECT e.position, NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint,
               CASE WHEN e.held THEN 'waiting' END, 0, false, NULL::bigint, e.size,
               e.event_id, e.source, e.type, e.key, e.key_version, e.occurred_at, e.content_type,
               CASE WHEN NOT e.held THEN e.headers END,
               CASE WHEN NOT e.held AND e.size <= p_max_payload THEN e.payload END,
               e.incoming, e.sender_version, NULL::bigint, e.bucket,
               NULL::integer, NULL::bigint, NULL::timestamptz, NULL::integer, NULL::boolean, NULL::text, NULL::text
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

-- The next few events after a position, so that a node that has just sequenced them need not read them lane by lane.
CREATE FUNCTION waybill_fetch(p_after bigint) RETURNS TABLE (
    o_position bigint, o_bucket smallint, o_whole boolean,
    o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint, o_occurred_at timestamptz,
    o_content_type text, o_headers text, o_payload bytea, o_incoming boolean, o_sender_version bigint,
    o_sequenced_at timestamptz
) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT position, bucket, whole, event_id, source, type, key, key_version, occurred_at, content_type,
           CASE WHEN whole THEN headers END, CASE WHEN whole THEN payload END, incoming, sender_version, sequenced_at
    FROM (
        SELECT *, octet_length(payload) + coalesce(octet_length(headers), 0) <= 4096 AS whole
        FROM waybill_log WHERE position > p_after AND position <= p_after + 256
    ) l
    ORDER BY position;
END $$;
