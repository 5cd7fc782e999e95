-- Lanes that survive a failover, and that split and merge.

-- Unlike a counter's, a drawn value does not come again on a server that has lost commits.
CREATE FUNCTION waybill_new_stamp() RETURNS bigint LANGUAGE sql VOLATILE AS $$
    SELECT abs(uuid_hash_extended(gen_random_uuid(), 0) / 2)
$$;

-- A long snapshot keeps every old version of a cursor. Its generation rises with one change in 64, so a lookup by the
-- key passes only about that many.
CREATE FUNCTION waybill_next_generation(p_generation bigint) RETURNS bigint LANGUAGE sql VOLATILE AS $$
    SELECT p_generation + (random() * 64 < 1)::integer
$$;

-- Logical replication refuses a generated column in a key.
ALTER TABLE waybill_cursor ALTER COLUMN generation DROP EXPRESSION;

ALTER TABLE waybill_cursor
    ALTER COLUMN generation SET DEFAULT 0,
    ALTER COLUMN stamp SET DEFAULT waybill_new_stamp(),
    -- Whether the lane was split off by a node, and so may merge into the one before it.
    ADD COLUMN split_off boolean NOT NULL DEFAULT false,
    ADD COLUMN slow_until timestamptz;

-- How many of a listener's transactions may run at once, or NULL for as many as it has lanes.
ALTER TABLE waybill_subscription ADD COLUMN slots integer;

UPDATE waybill_subscription s SET slots = (SELECT count(*) FROM waybill_cursor WHERE subscription_id = s.id)
WHERE kind = 'transactional';

-- Splits a lane at these buckets. The caller holds it and its subscription.
CREATE FUNCTION waybill_cut(p_subscription integer, p_lane integer, p_buckets integer[], p_split_off boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_lane waybill_cursor;
BEGIN
    SELECT * INTO STRICT v_lane FROM waybill_lanes(p_subscription) WHERE first_bucket = p_lane;
    UPDATE waybill_cursor SET last_bucket = (SELECT min(b) - 1 FROM unnest(p_buckets) b)
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = v_lane.generation;
    -- A lane that began there before has left old versions, which a higher generation keeps out of the way.
    INSERT INTO waybill_cursor
        (subscription_id, first_bucket, last_bucket, position, generation, moved_at, split_off, slow_until)
    SELECT p_subscription, b, coalesce(lead(b) OVER (ORDER BY b) - 1, v_lane.last_bucket), v_lane.position,
           v_lane.generation + 1, v_lane.moved_at, p_split_off, v_lane.slow_until
    FROM unnest(p_buckets) b;
END $$;

-- Marks as slow a lane that the caller holds, and splits it unless that would make more than p_most split off.
-- False if the subscription is busy: whoever changes its lanes locks it first.
CREATE FUNCTION waybill_split(
    p_subscription integer, p_lane integer, p_generation bigint, p_buckets integer[], p_most integer, p_slow_ms bigint
) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    PERFORM FROM waybill_subscription WHERE id = p_subscription FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE waybill_cursor SET slow_until = clock_timestamp() + p_slow_ms * interval '1 ms'
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = p_generation;
    IF cardinality(p_buckets) BETWEEN 1 AND p_most - (SELECT count(*) FROM waybill_lanes(p_subscription) WHERE split_off) THEN
        PERFORM waybill_cut(p_subscription, p_lane, p_buckets, true);
    END IF;
    RETURN true;
END $$;

-- Merges a lane that was split off into the one before it. What the one behind owes, up to the other's position, is
-- parked. False if that is more than p_most events, or if anything is busy.
CREATE FUNCTION waybill_merge(p_subscription integer, p_lane integer, p_ordered boolean, p_most integer, p_scan integer)
RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_left waybill_cursor;
    v_right waybill_cursor;
    v_behind waybill_cursor;
    v_through bigint;
    v_owed bigint[];
BEGIN
    PERFORM FROM waybill_subscription WHERE id = p_subscription FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    SELECT c.* INTO v_right FROM waybill_lanes(p_subscription) l JOIN waybill_cursor c USING (subscription_id, first_bucket, generation)
    WHERE l.first_bucket = p_lane AND l.split_off FOR UPDATE OF c SKIP LOCKED;
    SELECT c.* INTO v_left FROM waybill_lanes(p_subscription) l JOIN waybill_cursor c USING (subscription_id, first_bucket, generation)
    WHERE l.last_bucket = p_lane - 1 FOR UPDATE OF c SKIP LOCKED;
    IF (abs(v_left.position - v_right.position) <= p_scan) IS NOT TRUE THEN
        RETURN false;
    END IF;
    v_behind := CASE WHEN v_left.position < v_right.position THEN v_left ELSE v_right END;
    v_through := greatest(v_left.position, v_right.position);
    v_owed := ARRAY(
        SELECT l.position FROM waybill_filter(p_subscription) f,
             waybill_ahead(v_behind, f.patterns, f.incoming, f.plain_after, v_through) l
        LIMIT p_most + 1);
    IF cardinality(v_owed) > p_most THEN
        RETURN false;
    END IF;
    PERFORM waybill_park(p_subscription, v_owed, p_ordered);
    DELETE FROM waybill_cursor
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND generation = v_right.generation;
    UPDATE waybill_cursor
    SET last_bucket = v_right.last_bucket, position = v_through, stamp = waybill_new_stamp(),
        generation = greatest(generation, v_right.generation)
    WHERE subscription_id = p_subscription AND first_bucket = v_left.first_bucket AND generation = v_left.generation;
    RETURN true;
END $$;
