-- Changing a lane. A worker locks the cursor only if its stamp is still the one that it read, and whoever moves the
-- cursor or adds or removes pending rows raises the stamp. So what the worker read without a lock is still true.

CREATE FUNCTION waybill_lock_lane(p_subscription integer, p_lane integer, p_stamp bigint)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM waybill_cursor
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_stamp / 64 AND stamp = p_stamp
    FOR UPDATE SKIP LOCKED;
    RETURN FOUND;
END $$;

-- Copies events to the pending table. The first of a key that has no rows there is due; the others wait.
CREATE FUNCTION waybill_park(p_subscription integer, p_positions bigint[], p_ordered boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_overtaken text[];
BEGIN
    WITH events AS MATERIALIZED (
        SELECT l.position, l.bucket, l.type, k.key, queue.last, k.key IS NOT NULL AND (
            queue.last IS NOT NULL OR row_number() OVER (PARTITION BY k.key ORDER BY l.position) > 1) AS held
        FROM waybill_log l
        CROSS JOIN LATERAL (SELECT CASE WHEN p_ordered THEN l.key END AS key) k
        LEFT JOIN LATERAL waybill_last_of_key(p_subscription, k.key) queue (last) ON true
        WHERE l.position = ANY (p_positions)
    ), parked AS (
        INSERT INTO waybill_pending (position, subscription_id, bucket, type, order_key, state, due_at)
        SELECT position, p_subscription, bucket, type, key,
               CASE WHEN held THEN 'waiting' ELSE 'due' END, CASE WHEN NOT held THEN clock_timestamp() END
        FROM events
    )
    SELECT array_agg(DISTINCT key) INTO v_overtaken FROM events WHERE position < last;
    -- A replay, or an added type, has brought events older than their key's queue.
    IF v_overtaken IS NOT NULL THEN
        UPDATE waybill_pending SET overtook = true
        WHERE subscription_id = p_subscription AND order_key = ANY (v_overtaken) AND state <> 'waiting';
    END IF;
END $$;

-- Removes finished rows from the pending table, and makes the next row of each of their keys due.
CREATE FUNCTION waybill_release(p_subscription integer, p_positions bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_keys text[];
    v_after bigint[];
BEGIN
    WITH done AS (
        DELETE FROM waybill_pending WHERE position = ANY (p_positions) AND subscription_id = p_subscription
        RETURNING order_key, position, state, overtook
    )
    -- Starting after the finished row skips the index entries of those deleted before it.
    SELECT array_agg(order_key), array_agg(CASE WHEN overtook THEN 0 ELSE position END) INTO v_keys, v_after
    FROM done WHERE order_key IS NOT NULL AND state <> 'waiting';
    IF v_keys IS NOT NULL THEN
        UPDATE waybill_pending SET state = 'due', due_at = clock_timestamp()
        WHERE subscription_id = p_subscription AND position = ANY (ARRAY(
            SELECT n FROM unnest(v_keys, v_after) k (key, after), waybill_next_of_key(p_subscription, k.key, k.after, 1) n));
    END IF;
END $$;

-- Records progress without running a listener. False if the lane is busy or has changed.
CREATE FUNCTION waybill_advance(
    p_stamp bigint, p_subscription integer, p_lane integer, p_position bigint, p_ordered boolean, p_park bigint[]
) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF NOT waybill_lock_lane(p_subscription, p_lane, p_stamp) THEN
        RETURN false;
    END IF;
    UPDATE waybill_cursor SET position = p_position, stamp = stamp + 1, moved_at = clock_timestamp()
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_stamp / 64;
    IF p_park IS NOT NULL THEN
        PERFORM waybill_park(p_subscription, p_park, p_ordered);
    END IF;
    RETURN true;
END $$;

-- Claims a group of events. Returns the indexes, from 1, of those that were claimed before.
CREATE FUNCTION waybill_claim_group(p_consumer text, p_sources text[], p_ids text[])
RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
    v_sources text[];
    v_ids text[];
BEGIN
    -- Repeats are rare, and a plain insert saves a large group more than the subtransaction costs.
    IF cardinality(p_ids) >= 32 THEN
        BEGIN
            INSERT INTO waybill_claim (consumer, source, event_id) SELECT p_consumer, unnest(p_sources), unnest(p_ids);
            RETURN '{}';
        EXCEPTION WHEN unique_violation THEN
            NULL;
        END;
    END IF;
    WITH claimed AS (
        INSERT INTO waybill_claim (consumer, source, event_id) SELECT p_consumer, unnest(p_sources), unnest(p_ids)
        ON CONFLICT DO NOTHING
        RETURNING source, event_id
    )
    SELECT array_agg(source), array_agg(event_id) INTO v_sources, v_ids FROM claimed;
    IF cardinality(v_ids) = cardinality(p_ids) THEN
        RETURN '{}';
    END IF;
    RETURN ARRAY(
        SELECT n::integer FROM (
            SELECT e.*, row_number() OVER (PARTITION BY e.source, e.id ORDER BY e.n) AS occurrence
            FROM unnest(p_sources, p_ids) WITH ORDINALITY e (source, id, n)
        ) e
        WHERE occurrence > 1 OR (source, id) NOT IN (SELECT * FROM unnest(v_sources, v_ids)));
END $$;

-- Opens a listener's transaction: locks the lane, moves its cursor to where it belongs if all goes well, and claims the
-- events. Returns the indexes, from 1, of those that were claimed before, or NULL if the lane is busy or has changed.
CREATE FUNCTION waybill_take(
    p_subscription integer, p_lane integer, p_stamp bigint, p_position bigint, p_timeout_ms integer,
    p_sources text[], p_ids text[]
) RETURNS integer[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_ignored text;
BEGIN
    UPDATE waybill_cursor SET position = p_position, stamp = stamp + 1, moved_at = clock_timestamp()
    WHERE ctid = (
        SELECT ctid FROM waybill_cursor
        WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_stamp / 64 AND stamp = p_stamp
        FOR UPDATE SKIP LOCKED);
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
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
    p_stamp bigint, p_subscription integer, p_lane integer, p_position bigint, p_ordered boolean,
    p_park bigint[], p_done bigint[], p_unclaim bigint[]
) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_event record;
BEGIN
    UPDATE waybill_cursor SET position = p_position, moved_at = clock_timestamp()
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_stamp / 64 AND stamp = p_stamp;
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

-- A listener's transaction holds a cursor over this function. Committing would run it, so nobody can commit before
-- Waybill has closed that cursor; and closing it fails in any transaction but the one that took the claim.
CREATE FUNCTION waybill_refuse_commit() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'A listener must not commit. Waybill commits its work, with its claim, when it returns.'
        USING ERRCODE = 'invalid_transaction_termination';
END $$;
