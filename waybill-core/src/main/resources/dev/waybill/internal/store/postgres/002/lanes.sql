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
    -- A lane that had the same number before has left old versions, which a higher generation keeps out of the way.
    ALTER COLUMN generation SET DEFAULT (extract(epoch FROM clock_timestamp()) * 1000)::bigint,
    ALTER COLUMN stamp SET DEFAULT waybill_new_stamp(),
    -- Whether the lane was split off by a node, and so may merge into the one before it.
    ADD COLUMN split_off boolean NOT NULL DEFAULT false,
    ADD COLUMN slow_until timestamptz;

-- How many of a listener's transactions may run at once, or NULL for as many as it has lanes.
ALTER TABLE waybill_subscription ADD COLUMN slots integer;

UPDATE waybill_subscription s SET slots = (SELECT count(*) FROM waybill_cursor WHERE subscription_id = s.id)
WHERE kind = 'transactional';
