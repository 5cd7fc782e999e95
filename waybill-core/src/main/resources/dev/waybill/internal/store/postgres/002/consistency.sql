-- Finding what a move to another database has left out of step, and mending sequences before they number a row.
--
-- Logical replication copies rows and not sequences. The application's role may neither read nor set those, so three
-- functions here run with their owner's rights. All that they can do is to bring a sequence up to its table.

-- The highest id of a subscription that is gone. Claims may still name it, so it must not be drawn again.
ALTER TABLE waybill_installation ADD COLUMN last_removed_id integer NOT NULL DEFAULT 0;

UPDATE waybill_installation SET last_removed_id = coalesce(pg_sequence_last_value('waybill_subscription_id_seq'), 0);

CREATE INDEX waybill_scheduled_by_seq ON waybill_scheduled (seq);

-- Where and when the sequences were last checked. Unlike a row, a sequence is read and set outside any transaction.
CREATE SEQUENCE waybill_checked;

DO $$
BEGIN
    EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', 'waybill_checked'::regclass,
                   (SELECT relowner::regrole FROM pg_class WHERE oid = 'waybill_sequencer'::regclass));
END $$;

ALTER SEQUENCE waybill_checked OWNED BY waybill_sequencer.id;

-- The outbox's oid, which a copy does not keep, and in the low 31 bits the minute.
CREATE FUNCTION waybill_here_and_now() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT ('waybill_outbox'::regclass::oid::bigint << 31) + floor(date_part('epoch', statement_timestamp()) / 60)::bigint
$$;

-- Whether a sequence can be drawn from without a look at its table. A check lasts for its minute, since a move may lead
-- back to a database that was checked before. Under SERIALIZABLE it lasts, or the look would fail other publishers.
CREATE FUNCTION waybill_is_checked(p_sequence regclass) RETURNS boolean LANGUAGE sql VOLATILE AS $$
    SELECT pg_sequence_last_value(p_sequence) IS NOT NULL
       AND ((pg_sequence_last_value('waybill_checked') # waybill_here_and_now())
            >> CASE current_setting('transaction_isolation') WHEN 'serializable' THEN 31 ELSE 0 END = 0) IS TRUE
$$;

-- The sequences that would draw a number that is in use. Each is read after the snapshot was taken, so a publisher
-- cannot make one seem behind.
CREATE FUNCTION waybill_sequences_behind()
RETURNS TABLE (o_table text, o_sequence regclass, o_drawn bigint, o_used bigint) LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
    v record;
    -- A table under maintenance is left for the next check, unless the caller is writing to it.
    v_busy oid[] := ARRAY(
        SELECT relation FROM pg_locks
        WHERE locktype = 'relation' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        GROUP BY relation
        HAVING bool_or(mode IN ('ShareLock', 'AccessExclusiveLock')) AND bool_or(pid = pg_backend_pid()) IS NOT TRUE);
BEGIN
    FOR v IN
        SELECT * FROM (VALUES
            ('waybill_outbox'::regclass, 'seq', (SELECT next_low_water FROM waybill_sequencer WHERE id = 1)),
            ('waybill_subscription', 'id', (SELECT last_removed_id FROM waybill_installation WHERE id = 1)),
            ('waybill_scheduled', 'seq', 0), ('waybill_action', 'id', 0), ('waybill_set_aside', 'id', 0),
            ('waybill_stale', 'id', 0), ('waybill_delivery', 'id', 0)
        ) numbered (relation, column_name, used_before)
        WHERE relation::oid <> ALL (v_busy)
    LOOP
        o_table := v.relation;
        o_sequence := pg_get_serial_sequence(o_table, v.column_name);
        o_drawn := coalesce(pg_sequence_last_value(o_sequence), 0);
        -- The bound spares it the deleted rows that a long snapshot keeps.
        EXECUTE format('SELECT greatest(max(%1$I), $2) FROM %2$s WHERE %1$I > $1', v.column_name, o_table)
        INTO o_used USING o_drawn, v.used_before;
        IF o_used > o_drawn THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$;

-- Mends them all, unless it is given one that somebody else has checked meanwhile.
CREATE FUNCTION waybill_mend_sequences(p_wanted regclass DEFAULT NULL) RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v record;
BEGIN
    PERFORM pg_advisory_xact_lock(1463966007, 'waybill_log'::regclass::oid::integer);
    IF NOT waybill_is_checked(p_wanted) THEN
        FOR v IN SELECT * FROM waybill_sequences_behind() LOOP
            PERFORM setval(v.o_sequence, greatest(v.o_used, pg_sequence_last_value(v.o_sequence)));
            RAISE LOG 'Waybill moved the sequence % on from % to %, since it was behind its table.',
                v.o_sequence, v.o_drawn, v.o_used;
        END LOOP;
        PERFORM setval('waybill_checked', waybill_here_and_now());
    END IF;
    -- Undoing this block frees its locks, so nobody waits for the caller's commit. The sequences stay as they are set.
    RAISE SQLSTATE 'WB007';
EXCEPTION WHEN SQLSTATE 'WB007' THEN
    NULL;
END $$;

CREATE FUNCTION waybill_before_numbering() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_sequence regclass := TG_ARGV[0]::regclass;
BEGIN
    IF NOT waybill_is_checked(v_sequence) THEN
        PERFORM waybill_mend_sequences(v_sequence);
    END IF;
    RETURN NULL;
END $$;

-- They fire once for a statement, before it draws a number, and not for the rows that replication brings.
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_outbox
EXECUTE FUNCTION waybill_before_numbering('waybill_outbox_seq_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT OR UPDATE OF seq ON waybill_scheduled
EXECUTE FUNCTION waybill_before_numbering('waybill_scheduled_seq_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_subscription
EXECUTE FUNCTION waybill_before_numbering('waybill_subscription_id_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_action
EXECUTE FUNCTION waybill_before_numbering('waybill_action_id_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_set_aside
EXECUTE FUNCTION waybill_before_numbering('waybill_set_aside_id_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_stale
EXECUTE FUNCTION waybill_before_numbering('waybill_stale_id_seq');
CREATE TRIGGER mend_sequence BEFORE INSERT ON waybill_delivery
EXECUTE FUNCTION waybill_before_numbering('waybill_delivery_id_seq');

-- For nodes and the doctor. A row with an id is a subscription that names a position past the log's head. One without
-- is a table that has used a number past its sequence. Being STABLE, it reads the head and the rest in one snapshot.
CREATE FUNCTION waybill_inconsistencies()
RETURNS TABLE (o_subscription integer, o_name text, o_reached bigint, o_limit bigint) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_head bigint := waybill_head();
BEGIN
    RETURN QUERY SELECT NULL::integer, b.o_table, b.o_used, b.o_drawn FROM waybill_sequences_behind() b;
    RETURN QUERY
    SELECT s.id, s.name::text, max(named.position), v_head
    FROM (
        SELECT c.subscription_id, c.position FROM waybill_subscription s, waybill_lanes(s.id) c
        UNION ALL SELECT subscription_id, after_position FROM waybill_subscription_type
        UNION ALL SELECT subscription_id, position FROM waybill_pending
        UNION ALL SELECT subscription_id, position FROM waybill_dropped
    ) named JOIN waybill_subscription s ON s.id = named.subscription_id
    WHERE named.position > v_head GROUP BY s.id ORDER BY s.id;
END $$;
