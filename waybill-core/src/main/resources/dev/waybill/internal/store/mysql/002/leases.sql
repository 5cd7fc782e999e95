-- The events in doubt are those past this position, up to doubted_through.
ALTER TABLE waybill_subscription ADD COLUMN doubted_after BIGINT NOT NULL DEFAULT 0 //
