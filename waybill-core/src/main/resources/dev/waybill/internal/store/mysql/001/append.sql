-- Writing to the outbox, in the application's transaction and at its isolation level. No statement here locks a gap.
-- The sequencer relies on two orders: a key's lock comes before the row's seq, and so does the epoch's.

CREATE PROCEDURE waybill_append(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_time DATETIME(6), p_content_type VARBINARY(255), p_headers MEDIUMBLOB, p_payload LONGBLOB, OUT o_seq BIGINT
) SQL SECURITY INVOKER
appending: BEGIN
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
    DECLARE v_epoch INT DEFAULT MICROSECOND(UTC_TIMESTAMP(6)) DIV 500000;
    DECLARE v_claimed BOOLEAN DEFAULT FALSE;
    DECLARE v_found INT DEFAULT 0;
    DECLARE v_guard INT;
    DECLARE v_version BIGINT;

    -- A lock timeout undoes one statement. Should the caller commit all the same, half a publish must not remain.
    DECLARE EXIT HANDLER FOR 1205 BEGIN
        IF v_version IS NOT NULL AND NOT @@innodb_rollback_on_timeout THEN
            UPDATE waybill_key SET version = version - 1 WHERE `key` = p_key;
        END IF;
        IF v_claimed AND NOT @@innodb_rollback_on_timeout THEN
            DELETE FROM waybill_claim WHERE consumer = 'publish' AND source = p_source AND event_id = p_id;
        END IF;
        RESIGNAL;
    END;

    IF p_own_id THEN
        BEGIN
            DECLARE EXIT HANDLER FOR 1062 SET o_seq = 0;
            /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
            VALUES ('publish', p_source, p_id, UTC_TIMESTAMP(6));
            SET v_claimed = TRUE;
        END;
        IF NOT v_claimed THEN
            LEAVE appending;
        END IF;
    END IF;

    IF p_key IS NOT NULL THEN
        -- Under SERIALIZABLE this read would lock, so there every key is treated as new.
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' THEN
            SELECT COUNT(*) INTO v_found FROM waybill_key WHERE `key` = p_key;
        END IF;
        IF v_found = 0 THEN
            SET v_guard = CRC32(p_key) % 4096;
            SELECT id INTO v_guard FROM waybill_key_guard WHERE id = v_guard FOR UPDATE;
        END IF;
        /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO waybill_key (`key`, version) VALUES (p_key, LAST_INSERT_ID(1))
        ON DUPLICATE KEY UPDATE version = LAST_INSERT_ID(version + 1);
        SET v_version = LAST_INSERT_ID();
    END IF;

    SELECT id INTO v_epoch FROM waybill_epoch WHERE id = v_epoch LOCK IN SHARE MODE;
    INSERT INTO waybill_outbox
        (published_at, occurred_at, key_version, size, event_id, source, type, `key`, content_type, headers, payload)
    VALUES (UTC_TIMESTAMP(6), COALESCE(p_time, UTC_TIMESTAMP(6)), v_version,
            LENGTH(p_payload) + COALESCE(LENGTH(p_headers), 0),
            p_id, p_source, p_type, p_key, p_content_type, p_headers, p_payload);
    SET o_seq = LAST_INSERT_ID();
    -- The application may go on to ask for the id of its own last row.
    SET v_callers_id = LAST_INSERT_ID(v_callers_id);
END //

-- Apart from the procedure above, because a trigger cannot call one that returns rows.
CREATE PROCEDURE waybill_append_one(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_time DATETIME(6), p_content_type VARBINARY(255), p_headers MEDIUMBLOB, p_payload LONGBLOB
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_seq BIGINT;
    CALL waybill_append(p_id, p_own_id, p_source, p_type, p_key, p_time, p_content_type, p_headers, p_payload, v_seq);
    SELECT v_seq;
END //
