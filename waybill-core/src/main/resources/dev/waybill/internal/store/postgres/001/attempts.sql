-- Counting attempts. An attempt is counted before it runs, so that one that kills the process counts too.

-- Records progress, which may park p_event, and counts an attempt at it. False if the lane is busy or has changed.
CREATE FUNCTION waybill_begin_attempt(
    p_stamp bigint, p_subscription integer, p_lane integer, p_position bigint, p_ordered boolean, p_park bigint[],
    p_event bigint, p_token bigint, p_lease_ms bigint
) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF NOT waybill_advance(p_stamp, p_subscription, p_lane, p_position, p_ordered, p_park) THEN
        RETURN false;
    END IF;
    -- Ending an attempt leaves the stamp alone, so the row itself must say that it is still due.
    UPDATE waybill_pending
    SET state = 'running', attempts = attempts + 1, token = p_token, displaced_token = token,
        due_at = clock_timestamp() + p_lease_ms * interval '1 ms'
    WHERE position = p_event AND subscription_id = p_subscription AND coalesce(due_at, 'infinity') <= clock_timestamp();
    RETURN FOUND;
END $$;

-- Makes the event due again after a delay, or FAILED if the delay is NULL.
CREATE FUNCTION waybill_end_attempt(
    p_subscription integer, p_event bigint, p_token bigint, p_delay_ms bigint, p_error text
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    UPDATE waybill_pending
    SET state = CASE WHEN p_delay_ms IS NULL THEN 'failed' ELSE 'due' END,
        due_at = clock_timestamp() + p_delay_ms * interval '1 ms',
        failed_at = CASE WHEN p_delay_ms IS NULL THEN clock_timestamp() END,
        token = NULL, displaced_token = coalesce(displaced_token, token), error = p_error
    WHERE position = p_event AND subscription_id = p_subscription AND token = p_token;
END $$;

-- Takes back an attempt that failed through no fault of the event, and puts the event first in line. After an outage
-- another node may have come back sooner and given up on the attempt, or on the event; that is undone too.
CREATE FUNCTION waybill_refund_attempt(p_subscription integer, p_event bigint, p_token bigint)
RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    UPDATE waybill_pending
    SET state = 'due', attempts = attempts - 1, token = NULL, displaced_token = nullif(displaced_token, p_token),
        failed_at = NULL,
        due_at = least(clock_timestamp(), (
            SELECT due_at - interval '1 microsecond' FROM waybill_pending
            WHERE subscription_id = p_subscription AND due_at IS NOT NULL ORDER BY due_at LIMIT 1))
    WHERE position = p_event AND subscription_id = p_subscription
      AND (token = p_token OR (displaced_token = p_token AND state = 'failed'));
    UPDATE waybill_pending SET attempts = greatest(0, attempts - 1), displaced_token = NULL
    WHERE position = p_event AND subscription_id = p_subscription AND displaced_token = p_token;
END $$;

-- Records what became of pending events that a relay sent and did not get confirmed. The caller holds their lane.
CREATE FUNCTION waybill_set_back(
    p_subscription integer, p_positions bigint[], p_attempts integer[], p_delays_ms bigint[], p_outages boolean[],
    p_errors text[]
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    e record;
BEGIN
    FOR e IN
        SELECT * FROM unnest(p_positions, p_attempts, p_delays_ms, p_outages, p_errors)
            AS g (position, attempts, delay_ms, outage, error)
    LOOP
        UPDATE waybill_pending
        SET state = CASE WHEN e.delay_ms IS NULL THEN 'failed' ELSE 'due' END,
            due_at = clock_timestamp() + e.delay_ms * interval '1 ms',
            failed_at = CASE WHEN e.delay_ms IS NULL THEN clock_timestamp() END,
            outage_since = CASE WHEN e.outage THEN coalesce(outage_since, clock_timestamp()) END,
            token = NULL, attempts = e.attempts, error = e.error
        WHERE position = e.position AND subscription_id = p_subscription;
    END LOOP;
END $$;
