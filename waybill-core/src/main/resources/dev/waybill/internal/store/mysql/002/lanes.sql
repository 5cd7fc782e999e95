-- Whether the lane was split off by a node, and so may merge into the one before it.
ALTER TABLE waybill_cursor ADD COLUMN split_off BOOLEAN NOT NULL DEFAULT FALSE //
ALTER TABLE waybill_cursor ADD COLUMN slow_until DATETIME(6) //

-- How many of a listener's transactions may run at once, or NULL for as many as it has lanes.
ALTER TABLE waybill_subscription ADD COLUMN slots INT //

-- Each slot is a row to lock, named by its subscription and its number.
INSERT INTO waybill_lock
SELECT CONCAT(c.subscription_id, '/', ROW_NUMBER() OVER (PARTITION BY c.subscription_id ORDER BY c.first_bucket) - 1)
FROM waybill_cursor c JOIN waybill_subscription s ON s.id = c.subscription_id WHERE s.kind = 'transactional'
ON DUPLICATE KEY UPDATE waybill_lock.name = waybill_lock.name //

/*M! SET STATEMENT sql_safe_updates = 0 FOR */
UPDATE /*+ SET_VAR(sql_safe_updates = 0) */ waybill_subscription s
SET slots = (SELECT COUNT(*) FROM waybill_cursor WHERE subscription_id = s.id) WHERE kind = 'transactional' //
