-- Changing a lane. A worker locks the cursor only if its stamp is still the one that it read, and whoever moves the
-- cursor or adds or removes pending rows draws a new one. The worker also names the newest row of the log that it saw,
-- its anchor. So what it read without a lock is still true, even on a server that has taken over from another.

DROP FUNCTION waybill_lock_lane;
DROP FUNCTION waybill_advance;
DROP FUNCTION waybill_take;
DROP FUNCTION waybill_amend;
DROP FUNCTION waybill_begin_attempt;
DROP FUNCTION waybill_end_attempt;
DROP FUNCTION waybill_set_back;

-- Locks the lane and moves its cursor. False if it is busy or has changed, or if the log does not have the anchor.
CREATE FUNCTION waybill_move(
    p_subscription integer, p_lane integer, p_generation bigint, p_stamp bigint, p_anchor bigint, p_anchor_at text,
    p_next_generation bigint, p_next_stamp bigint, p_position bigint
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF p_anchor_at IS NOT NULL THEN
        PERFORM FROM waybill_log WHERE position = p_anchor AND sequenced_at = p_anchor_at::timestamptz;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
    END IF;
    UPDATE waybill_cursor
    SET position = p_position, generation = p_next_generation, stamp = p_next_stamp, moved_at = clock_timestamp()
    WHERE ctid = (
        SELECT ctid FROM waybill_cursor
        WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_generation AND stamp = p_stamp
        FOR UPDATE SKIP LOCKED);
    RETURN FOUND;
END $$;

-- Records progress without running a listener.
CREATE FUNCTION waybill_advance(
    p_subscription integer, p_lane integer, p_generation bigint, p_stamp bigint, p_anchor bigint, p_anchor_at text,
    p_next_generation bigint, p_next_stamp bigint, p_position bigint, p_ordered boolean, p_park bigint[]
) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF NOT waybill_move(p_subscription, p_lane, p_generation, p_stamp, p_anchor, p_anchor_at,
                        p_next_generation, p_next_stamp, p_position) THEN
        RETURN false;
    END IF;
    IF p_park IS NOT NULL THEN
        PERFORM waybill_park(p_subscription, p_park, p_ordered);
    END IF;
    RETURN true;
END $$;

-- Opens a listener's transaction: locks the lane, moves its cursor to where it belongs if all goes well, takes one of
-- p_slots unless that is 0, and claims the events. Returns the indexes, from 1, of those that were claimed before; or
-- NULL if it could not have the lane; or {0} if no slot is free.
CREATE FUNCTION waybill_take(
    p_subscription integer, p_lane integer, p_generation bigint, p_stamp bigint, p_anchor bigint, p_anchor_at text,
    p_next_generation bigint, p_next_stamp bigint, p_position bigint,
    p_slots integer, p_timeout_ms integer, p_sources text[], p_ids text[]
) RETURNS integer[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_slot integer := 0;
    v_ignored text;
BEGIN
    IF NOT waybill_move(p_subscription, p_lane, p_generation, p_stamp, p_anchor, p_anchor_at,
                        p_next_generation, p_next_stamp, p_position) THEN
        RETURN NULL;
    END IF;
    WHILE p_slots > 0 AND NOT pg_try_advisory_xact_lock(
            'waybill_cursor'::regclass::oid::integer, p_subscription * 64 + v_slot) LOOP
        v_slot := v_slot + 1;
        IF v_slot = p_slots THEN
            RETURN '{0}'::integer[];
        END IF;
    END LOOP;
    -- The server frees the lane of a frozen client, be it idle, waiting for a statement or not reading its results.
    v_ignored := set_config('idle_in_transaction_session_timeout', p_timeout_ms::text, true)
              || set_config('tcp_user_timeout', p_timeout_ms::text, true);
    IF current_setting('statement_timeout') = '0'
            OR current_setting('statement_timeout')::interval > p_timeout_ms * interval '1 ms' THEN
        v_ignored := set_config('statement_timeout', p_timeout_ms::text, true);
    END IF;

    IF cardinality(p_ids) = 1 THEN
        INSERT INTO waybill_claim (consumer, source, event_id)
        VALUES ('listener:' || p_subscription, p_sources[1], p_ids[1]) ON CONFLICT DO NOTHING;
        IF FOUND THEN
            RETURN '{}'::integer[];
        END IF;
        RETURN '{1}'::integer[];
    ELSIF cardinality(p_ids) = 0 THEN
        RETURN '{}'::integer[];
    END IF;
    -- A group gives way long before the deadlock detector could pick an application's transaction instead.
    v_ignored := set_config('lock_timeout', '20', true);
    RETURN waybill_claim_group('listener:' || p_subscription, p_sources, p_ids);
END $$;

-- Records what waybill_take did not foresee, given the stamp that it left. p_unclaim are events that did not run.
CREATE FUNCTION waybill_amend(
    p_subscription integer, p_lane integer, p_generation bigint, p_stamp bigint, p_position bigint, p_ordered boolean,
    p_park bigint[], p_done bigint[], p_unclaim bigint[]
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_event record;
BEGIN
    UPDATE waybill_cursor SET position = p_position, moved_at = clock_timestamp()
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_generation AND stamp = p_stamp;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'The listener changed its own subscription, which it cannot do in its transaction.';
    END IF;
    IF p_unclaim IS NOT NULL THEN
        FOR v_event IN SELECT source, event_id FROM waybill_log WHERE position = ANY (p_unclaim) LOOP
            DELETE FROM waybill_claim
            WHERE consumer = 'listener:' || p_subscription AND source = v_event.source AND event_id = v_event.event_id;
        END LOOP;
    END IF;
    IF p_done IS NOT NULL THEN
        PERFORM waybill_release(p_subscription, p_done);
    END IF;
    IF p_park IS NOT NULL THEN
        PERFORM waybill_park(p_subscription, p_park, p_ordered);
    END IF;
END $$;

-- Counts an attempt before it runs, so that one that kills the process counts too. The caller holds the lane.
CREATE FUNCTION waybill_begin_attempt(p_subscription integer, p_event bigint, p_token bigint, p_lease_ms bigint)
RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- Ending an attempt leaves the stamp alone, so the row itself must say that it is still due.
    UPDATE waybill_pending
    SET state = 'running', attempts = attempts + 1, token = p_token, displaced_token = token,
        due_at = clock_timestamp() + p_lease_ms * interval '1 ms'
    WHERE position = p_event AND subscription_id = p_subscription AND coalesce(due_at, 'infinity') <= clock_timestamp();
    RETURN FOUND;
END $$;

CREATE FUNCTION waybill_outage_since(p_mark text, p_before timestamptz) RETURNS timestamptz LANGUAGE sql VOLATILE AS $$
    SELECT CASE p_mark WHEN 'NONE' THEN NULL WHEN 'REPORTED_ANEW' THEN clock_timestamp()
                       ELSE coalesce(p_before, clock_timestamp()) END
$$;

-- Makes the event due again after a delay, or FAILED if the delay is NULL.
CREATE FUNCTION waybill_end_attempt(
    p_subscription integer, p_event bigint, p_token bigint, p_delay_ms bigint, p_mark text, p_error text
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    UPDATE waybill_pending
    SET state = CASE WHEN p_delay_ms IS NULL THEN 'failed' ELSE 'due' END,
        due_at = clock_timestamp() + p_delay_ms * interval '1 ms',
        failed_at = CASE WHEN p_delay_ms IS NULL THEN clock_timestamp() END,
        outage_since = waybill_outage_since(p_mark, outage_since), outage_inferred = p_mark = 'INFERRED',
        token = NULL, displaced_token = coalesce(displaced_token, token), error = p_error
    WHERE position = p_event AND subscription_id = p_subscription AND token = p_token;
END $$;

-- Records what became of pending events that a relay sent and did not get confirmed. The caller holds their lane.
CREATE FUNCTION waybill_set_back(
    p_subscription integer, p_positions bigint[], p_attempts integer[], p_delays_ms bigint[], p_marks text[],
    p_errors text[]
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    e record;
BEGIN
    FOR e IN
        SELECT * FROM unnest(p_positions, p_attempts, p_delays_ms, p_marks, p_errors)
            AS g (position, attempts, delay_ms, mark, error)
    LOOP
        UPDATE waybill_pending
        SET state = CASE WHEN e.delay_ms IS NULL THEN 'failed' ELSE 'due' END,
            due_at = clock_timestamp() + e.delay_ms * interval '1 ms',
            failed_at = CASE WHEN e.delay_ms IS NULL THEN clock_timestamp() END,
            outage_since = waybill_outage_since(e.mark, outage_since), outage_inferred = e.mark = 'INFERRED',
            token = NULL, attempts = e.attempts, error = e.error
        WHERE position = e.position AND subscription_id = p_subscription;
    END LOOP;
END $$;
