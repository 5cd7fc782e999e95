-- Fails when a driver replays it on a new connection, which ends the replay. The state is the driver's own for a lost
-- transaction.
CREATE PROCEDURE waybill_require_session(p_session VARBINARY(300)) SQL SECURITY INVOKER
BEGIN
    IF CAST(CONCAT_WS(':', @@hostname, @@port, CONNECTION_ID()) AS BINARY) <> p_session THEN
        SIGNAL SQLSTATE '25S03' SET MESSAGE_TEXT = 'The connection was lost, and this transaction cannot be replayed.';
    END IF;
END //
