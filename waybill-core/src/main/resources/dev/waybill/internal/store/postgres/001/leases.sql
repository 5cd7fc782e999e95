-- External listeners. They have one lane, which only copies events to the pending table; calls are leased from there.
-- Each function is sent with its commit, so the lane's lock is worth waiting for. An operator may hold it for long,
-- though, so the wait is bounded: the caller has leases to renew.

-- Puts events on record as never to be applied, and lets their keys go on. The caller holds their lanes.
CREATE FUNCTION waybill_drop(p_subscription integer, p_positions bigint[], p_outcome text, p_action bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH dropped AS (
        INSERT INTO waybill_dropped (position, subscription_id, outcome, action_id, source, event_id, error)
        SELECT p.position, p_subscription, p_outcome, p_action, l.source, l.event_id, p.error
        FROM waybill_pending p, LATERAL (SELECT source, event_id FROM waybill_log WHERE position = p.position OFFSET 0) l
        WHERE p.position = ANY (p_positions) AND p.subscription_id = p_subscription
        ON CONFLICT DO NOTHING
        RETURNING source, event_id
    )
    INSERT INTO waybill_claim (consumer, source, event_id)
    SELECT 'listener:' || p_subscription, source, event_id FROM dropped ON CONFLICT DO NOTHING;
    PERFORM waybill_release(p_subscription, p_positions);
END $$;

-- Copies the lane's next events to the pending table. Returns whether the log may hold more.
CREATE FUNCTION waybill_take_in(p_subscription integer, p_ordered boolean) RETURNS boolean LANGUAGE plpgsql
SET lock_timeout = '1s'
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    c_max_events constant integer := 500;
    v_cursor waybill_cursor;
    v_filter record;
    v_head bigint;
    v_through bigint;
    v_positions bigint[];
BEGIN
    SELECT * INTO v_cursor FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = 0
    ORDER BY generation DESC LIMIT 1 FOR UPDATE;
    SELECT * INTO v_filter FROM waybill_filter(p_subscription);
    v_head := waybill_head();
    IF v_cursor.position IS NULL OR v_filter.paused OR v_cursor.position >= v_head THEN
        RETURN false;
    END IF;
    v_through := least(v_head, v_cursor.position + 20000);
    v_positions := ARRAY(
        SELECT position FROM waybill_ahead(v_cursor, v_filter.patterns, v_filter.incoming, v_filter.plain_after, v_through)
        ORDER BY position LIMIT c_max_events);
    v_through := coalesce(v_positions[c_max_events], v_through);
    PERFORM waybill_park(p_subscription, v_positions, p_ordered);
    UPDATE waybill_cursor SET position = v_through, stamp = stamp + 1
    WHERE subscription_id = p_subscription AND first_bucket = 0 AND generation = v_cursor.generation;
    RETURN v_through < v_head;
END $$;

-- Counts an attempt at each of the first due events, and leases them. Then one more row, without a position, says
-- when the next is due, and whether one of a type unknown here is.
-- A paused subscription gives nothing.
-- A suspect, an event that has gone unfinished more than once, comes only if p_suspect, and then only one.
CREATE FUNCTION waybill_lease(
    p_subscription integer, p_known text[], p_limit integer, p_max_bytes integer, p_suspect boolean,
    p_token bigint, p_lease_ms bigint, p_holder bigint
) RETURNS TABLE (
    o_position bigint, o_ms bigint, o_attempts integer, o_taken_over boolean, o_uncertain boolean, o_suspect boolean,
    o_claimed boolean, o_outage_ms bigint, o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint,
    o_occurred_at timestamptz, o_content_type text, o_headers text, o_payload bytea, o_incoming boolean,
    o_sender_version bigint, o_for_others boolean
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_due record;
    v_bytes bigint := 0;
    v_doubted bigint;
    v_has_suspect boolean := false;
BEGIN
    SELECT doubted_through INTO v_doubted FROM waybill_subscription WHERE id = p_subscription AND NOT paused;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    -- Payloads go out before the commit, so the server must give up on a client that does not read them.
    PERFORM set_config('tcp_user_timeout', '20000', true);
    FOR v_due IN
        SELECT position, state = 'running' OR (position <= v_doubted AND NOT uncertain) AS taken_over,
               state = 'running' AND uncertain AS suspect
        FROM waybill_pending
        WHERE subscription_id = p_subscription AND due_at <= statement_timestamp() AND type LIKE ANY (p_known)
          AND (p_suspect OR state <> 'running' OR NOT uncertain)
        ORDER BY due_at LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
    LOOP
        EXIT WHEN v_bytes >= p_max_bytes;
        CONTINUE WHEN v_due.suspect AND v_has_suspect;
        v_has_suspect := v_has_suspect OR v_due.suspect;
        o_suspect := v_due.suspect;
        UPDATE waybill_pending
        SET state = 'running', attempts = attempts + 1, token = p_token, holder = p_holder,
            uncertain = uncertain OR v_due.taken_over,
            displaced_token = coalesce(token, displaced_token), due_at = clock_timestamp() + p_lease_ms * interval '1 ms'
        WHERE position = v_due.position AND subscription_id = p_subscription
        RETURNING position, attempts, v_due.taken_over, uncertain,
                  extract(epoch FROM clock_timestamp() - outage_since) * 1000
        INTO o_position, o_attempts, o_taken_over, o_uncertain, o_outage_ms;
        SELECT extract(epoch FROM clock_timestamp() - l.occurred_at) * 1000,
               (SELECT true FROM waybill_claim c WHERE c.consumer = 'listener:' || p_subscription
                AND c.source = l.source AND c.event_id = l.event_id) IS NOT NULL,
               l.event_id, l.source, l.type, l.key, l.key_version, l.occurred_at, l.content_type, l.headers, l.payload,
               l.incoming, l.sender_version
        INTO STRICT o_ms, o_claimed, o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                    o_content_type, o_headers, o_payload, o_incoming, o_sender_version
        FROM waybill_log l WHERE l.position = o_position;
        v_bytes := v_bytes + octet_length(o_payload);
        RETURN NEXT;
    END LOOP;

    o_position := NULL;
    o_payload := NULL;
    o_ms := (SELECT ceil(extract(epoch FROM due_at - clock_timestamp()) * 1000) FROM waybill_pending
             WHERE subscription_id = p_subscription AND due_at IS NOT NULL AND type LIKE ANY (p_known)
             ORDER BY due_at LIMIT 1);
    o_for_others := coalesce(o_ms, 1) > 0 AND (
        SELECT true FROM waybill_pending WHERE subscription_id = p_subscription AND due_at <= statement_timestamp()
        ORDER BY due_at LIMIT 1) IS NOT NULL;
    RETURN NEXT;
END $$;

-- Returns how many it renewed. A row that is locked is being ended or taken over, and needs no renewal.
CREATE FUNCTION waybill_renew(
    p_subscription integer, p_positions bigint[], p_tokens bigint[], p_lease_ms bigint, p_holder bigint
) RETURNS integer LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_renewed integer;
BEGIN
    UPDATE waybill_pending SET due_at = clock_timestamp() + p_lease_ms * interval '1 ms', holder = p_holder
    WHERE ctid = ANY (ARRAY(
        SELECT p.ctid FROM unnest(p_positions, p_tokens) l (position, token), LATERAL (
            SELECT ctid FROM waybill_pending
            WHERE position = l.position AND subscription_id = p_subscription AND token = l.token
            FOR NO KEY UPDATE SKIP LOCKED) p));
    GET DIAGNOSTICS v_renewed = ROW_COUNT;
    RETURN v_renewed;
END $$;

-- Who holds leases, and whether their locks are taken. The range keeps it off a backlog and off distant retries.
CREATE FUNCTION waybill_holders(p_subscription integer, p_lease_ms bigint, p_lock_class integer)
RETURNS TABLE (o_holder bigint, o_present boolean) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT holder, NOT pg_try_advisory_xact_lock_shared(p_lock_class, (holder >> 32)::integer) FROM (
        SELECT DISTINCT holder FROM waybill_pending
        WHERE subscription_id = p_subscription AND state = 'running' AND holder <> 0 AND due_at > statement_timestamp()
          AND due_at <= statement_timestamp() + (p_lease_ms + 1000) * interval '1 ms') h;
END $$;

-- Records how attempts ended, each only if its token is still the event's. An end is 'done', 'expired', 'due' or
-- 'failed'. An outage 'starts' anew, 'lasts', or is 'none'.
-- A confirmation still counts after a takeover, since the effect is there. If a successor is running, it only claims.
CREATE FUNCTION waybill_end_leases(
    p_subscription integer, p_positions bigint[], p_tokens bigint[], p_ends text[], p_delays_ms bigint[],
    p_refunds boolean[], p_uncertain boolean[], p_outages text[], p_errors text[]
) RETURNS void LANGUAGE plpgsql
SET lock_timeout = '1s'
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    e record;
    v_done bigint[] := '{}';
    v_expired bigint[] := '{}';
    v_claimed bigint[] := '{}';
    v_generation bigint;
BEGIN
    SELECT generation INTO v_generation FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = 0
    ORDER BY generation DESC LIMIT 1 FOR UPDATE;
    UPDATE waybill_cursor SET stamp = stamp + 1, moved_at = clock_timestamp()
    WHERE subscription_id = p_subscription AND first_bucket = 0 AND generation = v_generation;
    FOR e IN
        SELECT g.*, p.token <> g.token AS successor_runs
        FROM unnest(p_positions, p_tokens, p_ends, p_delays_ms, p_refunds, p_uncertain, p_outages, p_errors)
            AS g (position, token, ending, delay_ms, refund, uncertain, outage, error), LATERAL (
            SELECT token FROM waybill_pending
            WHERE position = g.position AND subscription_id = p_subscription
              AND (token = g.token OR (displaced_token = g.token AND g.ending = 'done')) FOR UPDATE) p
    LOOP
        IF e.successor_runs THEN
            v_claimed := v_claimed || e.position;
        ELSIF e.ending = 'done' THEN
            v_done := v_done || e.position;
        ELSIF e.ending = 'expired' THEN
            v_expired := v_expired || e.position;
        ELSE
            UPDATE waybill_pending
            SET state = e.ending, token = NULL, attempts = attempts - e.refund::integer,
                due_at = CASE WHEN e.ending = 'due' THEN clock_timestamp() + e.delay_ms * interval '1 ms' END,
                failed_at = CASE WHEN e.ending = 'failed' THEN clock_timestamp() END,
                uncertain = uncertain OR e.uncertain, error = coalesce(e.error, error),
                outage_since = CASE e.outage WHEN 'starts' THEN clock_timestamp()
                                             WHEN 'lasts' THEN coalesce(outage_since, clock_timestamp()) END
            WHERE position = e.position AND subscription_id = p_subscription;
        END IF;
    END LOOP;
    IF cardinality(v_done || v_claimed) > 0 THEN
        INSERT INTO waybill_claim (consumer, source, event_id)
        SELECT 'listener:' || p_subscription, source, event_id FROM waybill_log WHERE position = ANY (v_done || v_claimed)
        ON CONFLICT DO NOTHING;
        PERFORM waybill_release(p_subscription, v_done);
    END IF;
    IF cardinality(v_expired) > 0 THEN
        PERFORM waybill_drop(p_subscription, v_expired, 'expired', NULL);
    END IF;
END $$;
