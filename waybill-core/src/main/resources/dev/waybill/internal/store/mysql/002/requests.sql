-- API requests that came with an Idempotency-Key. A row commits with its request's work.
CREATE TABLE IF NOT EXISTS waybill_request (
    -- A digest of the tenant, the caller and the key.
    id          VARBINARY(64) PRIMARY KEY,
    -- The tenant's name as it ends a stored source, or empty.
    mark        VARBINARY(255) NOT NULL,
    fingerprint VARBINARY(64) NOT NULL,
    received_at DATETIME(6) NOT NULL,
    -- The key that the response is sealed with, if it is.
    key_id      BIGINT,
    -- NULL while the work runs.
    response    LONGBLOB,
    INDEX by_age (received_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Begins a request's transaction with its row, unless the row is there, committed or not. An INSERT would wait for a
-- rival, and a locking read would lock a gap that other keys need. So it looks first, at READ UNCOMMITTED, and a named
-- lock keeps rivals out from the look to the INSERT. The look has a transaction of its own, so that the snapshot is
-- still the work's to take. p_isolation is JDBC's number for a level, or 0 for the session's.
CREATE PROCEDURE waybill_take_request(
    p_id VARBINARY(64), p_mark VARBINARY(255), p_fingerprint VARBINARY(64), p_isolation INT
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_lock VARCHAR(64) CHARACTER SET ascii
        DEFAULT SHA2(CONCAT(CAST(DATABASE() AS BINARY), CAST('.waybill_request.' AS BINARY), p_id), 256);
    DECLARE v_new BOOLEAN DEFAULT FALSE;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
        DO RELEASE_LOCK(v_lock);
        RESIGNAL;
    END;
    COMMIT;
    IF GET_LOCK(v_lock, 0) THEN
        SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
        START TRANSACTION;
        SELECT COUNT(*) = 0 INTO v_new FROM waybill_request WHERE id = p_id;
        COMMIT;
    END IF;
    -- All that follows a refusal is a read of the row, which must not wait either.
    IF NOT v_new OR p_isolation = 2 THEN
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    ELSEIF p_isolation = 4 THEN
        SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    ELSEIF p_isolation = 8 THEN
        SET TRANSACTION ISOLATION LEVEL SERIALIZABLE;
    END IF;
    START TRANSACTION;
    IF v_new THEN
        INSERT INTO waybill_request (id, mark, fingerprint, received_at)
        VALUES (p_id, p_mark, p_fingerprint, UTC_TIMESTAMP(6));
    END IF;
    DO RELEASE_LOCK(v_lock);
    SELECT v_new;
END //
