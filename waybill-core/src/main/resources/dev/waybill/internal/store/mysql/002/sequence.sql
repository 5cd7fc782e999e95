-- The caller says how large a batch may be, so that it can shrink one that does not finish in time.
--
-- Procedures read with SELECT INTO and INSERT SELECT only. A subquery in SET, IF or DELETE would lock what it reads.

-- Copies the oldest rows after p_from, up to both limits, in one snapshot.
CREATE PROCEDURE waybill_copy_oldest(p_head BIGINT, p_from BIGINT, p_max_events INT, p_max_bytes INT)
SQL SECURITY INVOKER
BEGIN
    INSERT INTO waybill_log (position, outbox_seq, sequenced_at, occurred_at, key_version, sender_version, bucket,
                             incoming, size, event_id, source, type, `key`, content_type, headers, payload)
    SELECT p_head + b.place, o.seq, UTC_TIMESTAMP(6), o.occurred_at, o.key_version, o.sender_version,
           CONV(LEFT(SHA2(COALESCE(o.`key`, o.event_id), 256), 3), 16, 10) DIV 4,
           o.incoming, o.size, o.event_id, o.source, o.type, o.`key`, o.content_type, o.headers, o.payload
    FROM (
        SELECT seq, ROW_NUMBER() OVER (ORDER BY seq) AS place,
               SUM(size) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - size AS bytes_before
        FROM (SELECT seq, size FROM waybill_outbox WHERE seq > p_from ORDER BY seq LIMIT p_max_events) oldest
    ) b STRAIGHT_JOIN waybill_outbox o FORCE INDEX (PRIMARY) ON o.seq = b.seq
    WHERE b.bytes_before < p_max_bytes;
END //

-- Moves a batch, with auto-commit on or off. It sends nothing while it holds the lock, so a frozen client cannot keep
-- that. Its results are, in this order:
--   if p_any_scheduled, the tickets whose rows were committed before the batch;
--   one row about the batch;
--   unless p_tickets is NULL, the tickets that still have a row, committed or not;
--   unless there are none or too many, the type and bucket of each event after p_seen. With p_fetch, a few come with
--   their other columns, from p_seen itself on.
--
-- A ticket is an outbox row's seq, or minus a scheduled row's. An outbox row is gone once it is sequenced or rolled
-- back. A scheduled row stays, which is why only those need the first result.
--
-- The low-water mark spares scans the deleted rows that a long snapshot keeps in the outbox. Whoever drew a seq up to
-- next_low_water held an epoch when that was set. So once each epoch has been seen free, and a later call has emptied
-- the outbox, no row can appear up to there.
CREATE PROCEDURE waybill_sequence(
    p_seen BIGINT, p_tickets LONGTEXT CHARACTER SET utf8mb4, p_any_scheduled BOOLEAN, p_sweep BOOLEAN,
    p_max_events INT, p_max_bytes INT, p_fetch BOOLEAN
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_from, v_first, v_last, v_newest, v_head, v_low_water, v_next_low_water, v_candidate, v_bytes BIGINT;
    DECLARE v_moved, v_locked, v_open_epochs, v_free_epochs INT DEFAULT 0;
    DECLARE v_unfinished BOOLEAN DEFAULT FALSE;
    DECLARE v_next_scheduled DATETIME(6);
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        ROLLBACK;
        RESIGNAL;
    END;

    IF p_any_scheduled THEN
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        START TRANSACTION;
        CALL waybill_visible_tickets(p_tickets);
    END IF;

    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    START TRANSACTION;
    SELECT IF(p_sweep, 0, low_water), next_low_water INTO v_from, v_candidate FROM waybill_sequencer WHERE id = 1;
    SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0)),
           (SELECT MIN(seq) FROM waybill_outbox WHERE seq > v_from), (SELECT MIN(due_at) FROM waybill_scheduled)
    INTO v_head, v_first, v_next_scheduled FROM waybill_installation WHERE id = 1;

    IF v_first >= v_candidate + 200 THEN
        -- In a transaction of its own, because publishers wait while it lasts.
        SELECT COALESCE(SUM(id + 1), 0) INTO v_free_epochs FROM waybill_epoch FOR UPDATE SKIP LOCKED;
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        START TRANSACTION;
    END IF;

    IF v_first IS NOT NULL THEN
        SELECT COUNT(*), MAX(low_water), MAX(next_low_water), MAX(open_epochs)
        INTO v_locked, v_low_water, v_next_low_water, v_open_epochs
        FROM waybill_sequencer WHERE id = 1 FOR UPDATE SKIP LOCKED;
        -- The holder's snapshot may be older than the commit that the caller came for.
        SET v_unfinished = NOT v_locked;
    END IF;

    IF v_locked THEN
        -- A snapshot that is taken with the lock held never shows a key's event without its predecessor.
        SET v_newest = v_first + p_max_events - 1;
        SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0)),
               (SELECT MIN(seq) FROM waybill_outbox WHERE seq > v_newest) IS NOT NULL
        INTO v_head, v_unfinished FROM waybill_installation WHERE id = 1;
        SELECT COUNT(*), MIN(seq), MAX(seq), COALESCE(SUM(size), 0) INTO v_moved, v_first, v_last, v_bytes
        FROM waybill_outbox WHERE seq > v_from AND seq <= v_newest;
        IF v_moved = v_last - v_first + 1 AND v_bytes < p_max_bytes THEN
            CALL waybill_copy_run(v_head, v_first, v_last);
        ELSE
            CALL waybill_copy_oldest(v_head, v_from, p_max_events, p_max_bytes);
            SELECT COUNT(*), MIN(outbox_seq), MAX(outbox_seq) INTO v_moved, v_first, v_last
            FROM waybill_log WHERE position > v_head;
        END IF;

        -- By id. A range would take rows committed since, and a scan would wait for open ones.
        IF v_moved = 1 THEN
            DELETE FROM waybill_outbox WHERE seq = v_first;
        ELSE
            DELETE waybill_outbox
            FROM waybill_log l FORCE INDEX (PRIMARY)
            STRAIGHT_JOIN waybill_outbox FORCE INDEX (PRIMARY) ON seq = l.outbox_seq
            WHERE l.position > v_head;
        END IF;
        SET v_head = v_head + v_moved,
            v_unfinished = v_unfinished OR v_moved >= p_max_events OR v_bytes >= p_max_bytes;

        IF v_first <= v_low_water THEN
            -- The counter went back, as after a move to another server.
            UPDATE waybill_sequencer SET low_water = 0, next_low_water = 0, open_epochs = 0 WHERE id = 1;
        ELSEIF v_next_low_water = v_candidate AND v_free_epochs > 0 AND v_moved > 0 THEN
            IF v_open_epochs & ~v_free_epochs = 0 AND v_last >= v_candidate THEN
                UPDATE waybill_sequencer SET low_water = v_candidate, next_low_water = v_last, open_epochs = 3
                WHERE id = 1;
            ELSE
                UPDATE waybill_sequencer SET open_epochs = open_epochs & ~v_free_epochs WHERE id = 1;
            END IF;
        END IF;
    END IF;
    COMMIT;

    SELECT v_moved, v_unfinished, v_head, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), v_next_scheduled),
           v_head - p_seen BETWEEN 0 AND 2 * p_max_events;
    SET p_fetch = p_fetch AND v_head - p_seen BETWEEN 1 AND 256;
    IF p_tickets IS NOT NULL OR (v_head > p_seen AND NOT p_fetch) THEN
        -- This shows the tickets' open rows. The log is committed up to v_head.
        SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
        START TRANSACTION;
        IF p_tickets IS NOT NULL THEN
            SELECT t.n FROM JSON_TABLE(p_tickets, '$[*]' COLUMNS (n BIGINT PATH '$')) t
            WHERE IF(t.n > 0, (SELECT 1 FROM waybill_outbox WHERE seq = t.n),
                              (SELECT 1 FROM waybill_scheduled FORCE INDEX (by_seq) WHERE seq = -t.n LIMIT 1)) IS NOT NULL;
        END IF;
        IF v_head - p_seen BETWEEN 1 AND 2 * p_max_events AND NOT p_fetch THEN
            SELECT CAST(type AS BINARY), bucket, NULL FROM waybill_log FORCE INDEX (PRIMARY)
            WHERE position > p_seen AND position <= v_head;
        END IF;
        COMMIT;
    END IF;
    IF p_fetch THEN
        -- An erasure that has not committed must not show.
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        START TRANSACTION;
        SELECT CAST(l.type AS BINARY), l.bucket, l.position, l.size <= 4096,
               TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.sequenced_at),
               l.event_id, l.source, CAST(l.type AS BINARY), l.`key`, l.key_version,
               TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.occurred_at), l.content_type, small.headers, small.payload,
               l.incoming, l.sender_version
        FROM waybill_log l FORCE INDEX (PRIMARY)
        LEFT JOIN waybill_log small FORCE INDEX (PRIMARY) ON small.position = IF(l.size <= 4096, l.position, NULL)
        WHERE l.position BETWEEN p_seen AND v_head ORDER BY l.position;
        COMMIT;
    END IF;
END //
