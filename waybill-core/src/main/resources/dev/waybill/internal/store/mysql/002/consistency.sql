-- Finding what a move to another database has left out of step.
--
-- A counter is never behind the rows of its table. But a copy of the rows alone loses what it had drawn for rows that
-- are gone, and two such numbers matter: the sequencer's low-water mark, and the ids of subscriptions that claims name.

-- The number that the table's counter drew last. MySQL would answer from a cache that is a day old.
CREATE PROCEDURE waybill_last_drawn(p_table VARCHAR(64) CHARACTER SET ascii, OUT o_drawn BIGINT) SQL SECURITY INVOKER
BEGIN
    DECLARE v_cached BOOLEAN DEFAULT VERSION() NOT LIKE '%MariaDB%';
    IF v_cached THEN
        PREPARE expiry FROM
            'SET @waybill_expiry = @@session.information_schema_stats_expiry, SESSION information_schema_stats_expiry = 0';
        EXECUTE expiry;
    END IF;
    SELECT COALESCE(MAX(auto_increment), 1) - 1 INTO o_drawn FROM information_schema.tables
    WHERE table_schema = DATABASE() AND table_name = p_table;
    IF v_cached THEN
        PREPARE expiry FROM 'SET SESSION information_schema_stats_expiry = @waybill_expiry';
        EXECUTE expiry;
        DEALLOCATE PREPARE expiry;
    END IF;
END //

-- The highest subscription id in the claims. It steps from one consumer to the next, and so reads one claim of each.
CREATE PROCEDURE waybill_last_claimant(OUT o_id BIGINT) SQL SECURITY INVOKER
BEGIN
    DECLARE v_consumer VARBINARY(300) DEFAULT 'listener:';
    SET o_id = 0;
    REPEAT
        SELECT MIN(consumer) INTO v_consumer FROM waybill_claim WHERE consumer > v_consumer AND consumer < 'listener;';
        SET o_id = GREATEST(o_id, COALESCE(CAST(SUBSTRING(v_consumer, 10) AS SIGNED), 0));
    UNTIL v_consumer IS NULL END REPEAT;
END //

-- For nodes and the doctor. A row with an id is a subscription that names a position past the log's head. One without
-- is a table that has used a number past its counter. Counters are read last, so a publisher cannot make one seem behind.
CREATE PROCEDURE waybill_inconsistencies() SQL SECURITY INVOKER
BEGIN
    DECLARE v_head, v_mark, v_claimant, v_outbox, v_subscription BIGINT;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        ROLLBACK;
        RESIGNAL;
    END;

    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    START TRANSACTION;
    SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0)),
           (SELECT next_low_water FROM waybill_sequencer WHERE id = 1)
    INTO v_head, v_mark FROM waybill_installation WHERE id = 1;
    CALL waybill_last_claimant(v_claimant);
    CALL waybill_last_drawn('waybill_outbox', v_outbox);
    CALL waybill_last_drawn('waybill_subscription', v_subscription);

    SELECT s.id, s.name, MAX(named.position), v_head
    FROM (
        SELECT subscription_id, position FROM waybill_cursor WHERE position > v_head
        UNION ALL SELECT subscription_id, after_position FROM waybill_subscription_type WHERE after_position > v_head
        UNION ALL SELECT subscription_id, position FROM waybill_pending FORCE INDEX (PRIMARY) WHERE position > v_head
        UNION ALL SELECT subscription_id, position FROM waybill_dropped FORCE INDEX (PRIMARY) WHERE position > v_head
    ) named JOIN waybill_subscription s ON s.id = named.subscription_id
    GROUP BY s.id, s.name
    UNION ALL SELECT NULL, CAST('waybill_outbox' AS BINARY), v_mark, v_outbox FROM DUAL WHERE v_mark > v_outbox
    UNION ALL SELECT NULL, CAST('waybill_subscription' AS BINARY), v_claimant, v_subscription FROM DUAL
    WHERE v_claimant > v_subscription;
    COMMIT;
END //
