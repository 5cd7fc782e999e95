-- The first release's webhooks identify an event by its bare id, without its source. Events sequenced before this time
-- keep that form, since a receiver may know them by it. The first later node that serves the subscription sets it.
ALTER TABLE waybill_subscription ADD COLUMN bare_ids_until DATETIME(6) //
