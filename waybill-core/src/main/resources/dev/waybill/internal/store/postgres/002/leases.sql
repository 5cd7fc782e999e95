-- External listeners. Their lanes only copy events to the pending table, and calls are leased from there. They have one,
-- and one for each tenant that is set apart. The first one's lock orders all parking and releasing.
-- Each function is sent with its commit, so the lane's lock is worth waiting for. An operator may hold it for long,
-- though, so the wait is bounded: the caller has leases to renew.

DROP FUNCTION waybill_take_in;
DROP FUNCTION waybill_lease;

-- The events in doubt are those past this position, up to doubted_through.
ALTER TABLE waybill_subscription ADD COLUMN doubted_after bigint NOT NULL DEFAULT 0;

-- Copies the lane's next events to the pending table. Returns whether the log may hold more.
CREATE FUNCTION waybill_take_in(p_subscription integer, p_lane integer, p_ordered boolean, p_limit integer, p_scan integer)
RETURNS boolean LANGUAGE plpgsql
SET lock_timeout = '1s'
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_cursor waybill_cursor;
    v_filter record;
    v_head bigint;
    v_through bigint;
    v_positions bigint[];
BEGIN
    IF p_lane > 0 THEN
        PERFORM FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = 0
        ORDER BY generation DESC LIMIT 1 FOR UPDATE;
    END IF;
    SELECT * INTO v_cursor FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = p_lane
    ORDER BY generation DESC LIMIT 1 FOR UPDATE;
    SELECT * INTO v_filter FROM waybill_filter(p_subscription);
    v_head := waybill_head();
    IF v_cursor.position IS NULL OR v_filter.paused OR v_cursor.paused OR v_cursor.position >= v_head THEN
        RETURN false;
    END IF;
    v_through := least(v_head, v_cursor.position + p_scan);
    v_positions := ARRAY(
        SELECT position FROM waybill_ahead(v_cursor, v_filter.patterns, v_filter.incoming, v_filter.plain_after, v_through)
        ORDER BY position LIMIT p_limit);
    v_through := coalesce(v_positions[p_limit], v_through);
    PERFORM waybill_park(p_subscription, v_positions, p_ordered);
    UPDATE waybill_cursor
    SET position = v_through, stamp = waybill_new_stamp(), generation = waybill_next_generation(generation)
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = v_cursor.generation;
    RETURN v_through < v_head;
END $$;

-- A dispatcher's watermark is the time of its last lease, in microseconds. This is the oldest one whose row is kept.
CREATE FUNCTION waybill_oldest_watermark() RETURNS bigint LANGUAGE sql VOLATILE AS $$
    SELECT (extract(epoch FROM clock_timestamp() - interval '168 hours') * 1000000)::bigint
$$;

-- If the holder's row is behind its watermark, the time that the row has: the leases after that are lost. Or else NULL.
CREATE FUNCTION waybill_lost_after(p_holder text, p_watermark bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_stored bigint := coalesce(
        (SELECT version FROM waybill_accepted_version WHERE consumer = 'dispatcher' AND key = p_holder), 0);
BEGIN
    RETURN CASE WHEN v_stored < p_watermark AND p_watermark > waybill_oldest_watermark() THEN v_stored END;
END $$;

-- Returns the new watermark. A dispatcher's first one also clears away those of dispatchers that are long gone.
CREATE FUNCTION waybill_raise_watermark(p_holder text, p_watermark bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_raised bigint := greatest(p_watermark + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);
BEGIN
    IF p_watermark = 0 THEN
        DELETE FROM waybill_accepted_version WHERE consumer = 'dispatcher' AND key = ANY (ARRAY(
            SELECT key FROM waybill_accepted_version
            WHERE consumer = 'dispatcher' AND version < waybill_oldest_watermark() LIMIT 1000 FOR UPDATE SKIP LOCKED));
    END IF;
    INSERT INTO waybill_accepted_version AS a (consumer, key, version) VALUES ('dispatcher', p_holder, v_raised)
    ON CONFLICT (consumer, key) DO UPDATE SET version = greatest(a.version, v_raised);
    RETURN v_raised;
END $$;

-- If the holder's leases are lost, puts in doubt what may have been called, and returns the time after which they are.
-- An event that is sequenced again gets no later position than before. New events take the lost ones' positions, but
-- have times after p_latest.
CREATE FUNCTION waybill_doubt_lost_leases(
    p_subscription integer, p_holder text, p_watermark bigint, p_position bigint, p_latest timestamptz, p_retries boolean
) RETURNS bigint LANGUAGE plpgsql
SET lock_timeout = '1s' SET jit = off AS $$
DECLARE
    v_lost_after bigint := waybill_lost_after(p_holder, p_watermark);
    v_after bigint;
    v_through bigint;
BEGIN
    IF v_lost_after IS NULL THEN
        RETURN NULL;
    END IF;
    -- One statement, so that an event on its way to the log or to the pending table is seen in one place or the other.
    SELECT least(
               (SELECT min(position) FROM waybill_cursor WHERE subscription_id = p_subscription),
               (SELECT min(position) - 1 FROM waybill_pending WHERE subscription_id = p_subscription AND state <> 'failed')),
           least(p_position, greatest(0,
               (SELECT max(position) FROM waybill_log WHERE position <= p_position AND occurred_at <= p_latest),
               (SELECT waybill_head() + nullif(count(*), 0) FROM waybill_outbox
                WHERE seq <= (SELECT max(seq) FROM waybill_outbox WHERE occurred_at <= p_latest))))
    INTO v_after, v_through;
    UPDATE waybill_subscription
    SET doubted_after = CASE WHEN doubted_through > v_after THEN least(doubted_after, v_after) ELSE v_after END,
        doubted_through = greatest(doubted_through, v_through)
    WHERE id = p_subscription AND v_through > v_after;
    IF p_retries THEN
        UPDATE waybill_pending SET state = 'running'
        WHERE subscription_id = p_subscription AND due_at <= clock_timestamp() AND state = 'due' AND uncertain;
    END IF;
    PERFORM waybill_raise_watermark(p_holder, p_watermark);
    RETURN v_lost_after;
END $$;

-- Counts an attempt at each of the lane's first due events, or those of p_only, and leases them. Then one more row, without a
-- position, says when its next is due, whether one of a type unknown here is, and the holder's watermark and the cursor.
-- A paused lane gives only the watermark. If the holder's earlier leases are lost, there is no row at all.
-- A suspect, an event that has gone unfinished more than once, comes only if p_suspect, and then only one.
CREATE FUNCTION waybill_lease(
    p_subscription integer, p_lane integer, p_only bigint[], p_known text[], p_limit integer, p_max_bytes integer, p_suspect boolean,
    p_token bigint, p_lease_ms bigint, p_holder text, p_watermark bigint
) RETURNS TABLE (
    o_position bigint, o_ms bigint, o_attempts integer, o_taken_over boolean, o_uncertain boolean, o_suspect boolean,
    o_claimed boolean, o_outage_ms bigint, o_event_id text, o_source text, o_type text, o_key text, o_key_version bigint,
    o_occurred_at timestamptz, o_content_type text, o_headers text, o_payload bytea, o_incoming boolean,
    o_sender_version bigint, o_for_others boolean, o_watermark bigint, o_cursor bigint
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_due record;
    v_bytes bigint := 0;
    v_doubted record;
    v_cursor waybill_cursor;
    v_has_suspect boolean := false;
BEGIN
    IF waybill_lost_after(p_holder, p_watermark) IS NOT NULL THEN
        RETURN;
    END IF;
    o_watermark := p_watermark;
    SELECT * INTO v_cursor FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = p_lane
    ORDER BY generation DESC LIMIT 1;
    SELECT doubted_after, doubted_through INTO v_doubted FROM waybill_subscription
    WHERE id = p_subscription AND NOT paused AND NOT v_cursor.paused;
    IF NOT FOUND THEN
        RETURN NEXT;
        RETURN;
    END IF;
    -- Payloads go out before the commit, so the server must give up on a client that does not read them.
    PERFORM set_config('tcp_user_timeout', '20000', true);
    FOR v_due IN
        SELECT position, state = 'running' AND uncertain AS suspect, state = 'running'
               OR (position > v_doubted.doubted_after AND position <= v_doubted.doubted_through AND NOT uncertain) AS taken_over
        FROM waybill_pending
        WHERE subscription_id = p_subscription AND due_at <= statement_timestamp() AND type LIKE ANY (p_known)
          AND waybill_owns(v_cursor, bucket, tenant) AND (p_only IS NULL OR array_position(p_only, position) > 0)
          AND (p_suspect OR state <> 'running' OR NOT uncertain)
        ORDER BY due_at LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
    LOOP
        EXIT WHEN v_bytes >= p_max_bytes;
        CONTINUE WHEN v_due.suspect AND v_has_suspect;
        v_has_suspect := v_has_suspect OR v_due.suspect;
        o_suspect := v_due.suspect;
        -- The first release ends a lease early if its holder looks dead. It leaves those of holder 0 alone.
        UPDATE waybill_pending
        SET state = 'running', attempts = attempts + 1, token = p_token, holder = 0,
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

    IF o_position IS NOT NULL THEN
        o_watermark := waybill_raise_watermark(p_holder, p_watermark);
        o_cursor := v_cursor.position;
    END IF;
    o_position := NULL;
    o_payload := NULL;
    o_ms := (SELECT ceil(extract(epoch FROM due_at - clock_timestamp()) * 1000) FROM waybill_pending
             WHERE subscription_id = p_subscription AND due_at IS NOT NULL AND type LIKE ANY (p_known)
               AND waybill_owns(v_cursor, bucket, tenant)
             ORDER BY due_at LIMIT 1);
    o_for_others := coalesce(o_ms, 1) > 0 AND (
        SELECT true FROM waybill_pending WHERE subscription_id = p_subscription AND due_at <= statement_timestamp()
          AND waybill_owns(v_cursor, bucket, tenant)
        ORDER BY due_at LIMIT 1) IS NOT NULL;
    RETURN NEXT;
END $$;

-- Records how attempts ended, each only if its token is still the event's, and returns for how many it was.
-- A confirmation still counts after a takeover, since the effect is there. If a successor is running, it only claims.
CREATE FUNCTION waybill_settle_leases(
    p_subscription integer, p_positions bigint[], p_tokens bigint[], p_dispositions text[], p_delays_ms bigint[],
    p_refunds boolean[], p_uncertain boolean[], p_marks text[], p_errors text[]
) RETURNS integer LANGUAGE plpgsql
SET lock_timeout = '1s'
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    e record;
    v_held integer := 0;
    v_done bigint[] := '{}';
    v_expired bigint[] := '{}';
    v_claimed bigint[] := '{}';
    v_generation bigint;
BEGIN
    SELECT generation INTO v_generation FROM waybill_cursor WHERE subscription_id = p_subscription AND first_bucket = 0
    ORDER BY generation DESC LIMIT 1 FOR UPDATE;
    UPDATE waybill_cursor
    SET stamp = waybill_new_stamp(), generation = waybill_next_generation(generation), moved_at = clock_timestamp()
    WHERE subscription_id = p_subscription AND first_bucket = 0 AND generation = v_generation;
    FOR e IN
        SELECT g.*, p.token = g.token AS held
        FROM unnest(p_positions, p_tokens, p_dispositions, p_delays_ms, p_refunds, p_uncertain, p_marks, p_errors)
            AS g (position, token, disposition, delay_ms, refund, uncertain, mark, error), LATERAL (
            SELECT token FROM waybill_pending
            WHERE position = g.position AND subscription_id = p_subscription
              AND (token = g.token OR (displaced_token = g.token AND g.disposition = 'done')) FOR UPDATE) p
    LOOP
        v_held := v_held + (e.held IS TRUE)::integer;
        IF e.held IS FALSE THEN
            v_claimed := v_claimed || e.position;
        ELSIF e.disposition = 'done' THEN
            v_done := v_done || e.position;
        ELSIF e.disposition = 'expired' THEN
            v_expired := v_expired || e.position;
        ELSE
            UPDATE waybill_pending
            SET state = e.disposition, token = NULL, attempts = attempts - e.refund::integer,
                due_at = CASE WHEN e.disposition = 'due' THEN clock_timestamp() + e.delay_ms * interval '1 ms' END,
                failed_at = CASE WHEN e.disposition = 'failed' THEN clock_timestamp() END,
                uncertain = uncertain OR e.uncertain, error = coalesce(e.error, error),
                outage_since = waybill_outage_since(e.mark, outage_since), outage_inferred = e.mark = 'INFERRED'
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
    RETURN v_held;
END $$;
