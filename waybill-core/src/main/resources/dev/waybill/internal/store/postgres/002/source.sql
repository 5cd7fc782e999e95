-- Receivers tell events apart by source and id, so no two installations may share a source. One that has been used
-- keeps the source by which it is known.
UPDATE waybill_installation SET source = source || '/' || right(gen_random_uuid()::text, 12)
WHERE pruned_through = 0
  AND NOT EXISTS (SELECT FROM waybill_outbox) AND NOT EXISTS (SELECT FROM waybill_log)
  AND NOT EXISTS (SELECT FROM waybill_scheduled) AND NOT EXISTS (SELECT FROM waybill_subscription);
