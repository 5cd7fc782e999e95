-- An id that comes again with another type or key is refused. The orders of locks are those of the first migration.
--
-- A key's only lock is its own row, also while it is new. Nothing here uses waybill_key_guard. That table stays, because
-- a node that knows only the first migration reads it in each publishAll.

CREATE PROCEDURE waybill_write(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_time DATETIME(6), p_content_type VARBINARY(255), p_headers MEDIUMBLOB, p_payload LONGBLOB,
    OUT o_seq BIGINT
) SQL SECURITY INVOKER
appending: BEGIN
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
    DECLARE v_epoch INT DEFAULT MICROSECOND(UTC_TIMESTAMP(6)) DIV 500000;
    DECLARE v_claimed BOOLEAN;
    DECLARE v_version BIGINT;
    DECLARE v_fingerprint, v_earlier VARBINARY(16);

    -- A timeout undoes one statement. Should the caller commit all the same, half a publish must not remain.
    DECLARE EXIT HANDLER FOR 1205, 1969 BEGIN
        IF NOT @@innodb_rollback_on_timeout THEN
            CALL waybill_take_back(IF(v_version > 0, p_key, NULL), p_source, IF(v_claimed, p_id, NULL));
        END IF;
        RESIGNAL;
    END;

    SELECT id INTO v_epoch FROM waybill_epoch WHERE id = v_epoch LOCK IN SHARE MODE;

    IF p_key IS NOT NULL THEN
        /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO waybill_key (`key`, version) VALUES (p_key, LAST_INSERT_ID(1))
        ON DUPLICATE KEY UPDATE version = LAST_INSERT_ID(version + 1);
        SET v_version = LAST_INSERT_ID();
    END IF;

    IF p_own_id THEN
        SET v_fingerprint = UNHEX(LEFT(SHA2(CONCAT(p_type, X'0A', COALESCE(p_key, X'')), 256), 32));
        BEGIN
            DECLARE EXIT HANDLER FOR 1062 SET v_claimed = FALSE;
            /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO waybill_claim (consumer, source, event_id, claimed_at, fingerprint)
            VALUES ('publish', p_source, p_id, UTC_TIMESTAMP(6), v_fingerprint);
            SET v_claimed = TRUE;
        END;
        IF NOT v_claimed THEN
            -- The failed insert holds this lock already. A plain read could miss a claim that is newer than the snapshot.
            /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            SELECT fingerprint INTO v_earlier FROM waybill_claim
            WHERE consumer = 'publish' AND source = p_source AND event_id = p_id LOCK IN SHARE MODE;
            CALL waybill_take_back(p_key, NULL, NULL);
            SET o_seq = 0, v_callers_id = LAST_INSERT_ID(v_callers_id);
            IF v_earlier <> v_fingerprint THEN
                CALL waybill_refuse('the id was used for an event of another type or key. Give this event an id of its own.');
            END IF;
            SET @waybill_was_repeat = TRUE;
            LEAVE appending;
        END IF;
    END IF;

    INSERT INTO waybill_outbox
        (published_at, occurred_at, key_version, size, event_id, source, type, `key`, content_type, headers, payload)
    VALUES (UTC_TIMESTAMP(6), COALESCE(p_time, UTC_TIMESTAMP(6)), v_version,
            LENGTH(p_payload) + COALESCE(LENGTH(p_headers), 0),
            p_id, p_source, p_type, p_key, p_content_type, p_headers, p_payload);
    -- The application may go on to ask for the id of its own last row.
    SET o_seq = LAST_INSERT_ID(), v_callers_id = LAST_INSERT_ID(v_callers_id), @waybill_was_repeat = FALSE;
END //

-- Apart from waybill_write, because a trigger cannot call a procedure that returns rows.
-- It returns none, and writes nothing, if the sealed types have changed since p_revision.
CREATE PROCEDURE waybill_write_one(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_time DATETIME(6), p_content_type VARBINARY(255), p_headers MEDIUMBLOB, p_payload LONGBLOB, p_revision BIGINT
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_seq, v_revision BIGINT;
    -- The node looks into every id that was claimed before, since it may replace an event that still waits under it.
    DECLARE CONTINUE HANDLER FOR SQLSTATE '22023' SET v_seq = 0;
    SELECT COALESCE(MAX(revision), 0) INTO v_revision FROM waybill_sealed_type;
    IF v_revision <= p_revision THEN
        CALL waybill_write(p_id, p_own_id, p_source, p_type, p_key, p_time, p_content_type, p_headers, p_payload,
            v_seq);
        SELECT v_seq;
    END IF;
END //

-- In auto-commit each statement would commit alone. Apart, because a trigger cannot call a procedure that commits.
CREATE PROCEDURE waybill_write_alone(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_headers MEDIUMBLOB, p_payload LONGBLOB
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_seq, v_found BIGINT;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        ROLLBACK;
        RESIGNAL;
    END;
    -- MySQL runs no handler for a cancelled call, and would leave the transaction open. So the long wait comes first.
    IF p_key IS NOT NULL THEN
        SELECT COUNT(*) INTO v_found FROM waybill_key WHERE `key` = p_key FOR UPDATE;
    END IF;
    START TRANSACTION;
    CALL waybill_write(p_id, p_own_id, p_source, p_type, p_key, NULL, 'application/json', p_headers, p_payload, v_seq);
    COMMIT;
END //
