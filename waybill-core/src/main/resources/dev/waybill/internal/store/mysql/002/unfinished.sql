-- The number of an event's last attempt that never finished, and how many in a row up to that one did not.
ALTER TABLE waybill_pending ADD COLUMN last_unfinished INT NOT NULL DEFAULT 0 //
ALTER TABLE waybill_pending ADD COLUMN unfinished_in_a_row INT NOT NULL DEFAULT 0 //

-- Whether outage_since comes of ordinary failures, and not of a report that the other side is down.
ALTER TABLE waybill_pending ADD COLUMN outage_inferred BOOLEAN NOT NULL DEFAULT FALSE //
