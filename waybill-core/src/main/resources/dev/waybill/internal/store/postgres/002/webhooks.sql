-- The first release's webhooks identify an event by its bare id, without its source. Events sequenced before this time
-- keep that form, since a receiver may know them by it. The first later node that serves the subscription sets it.
ALTER TABLE waybill_subscription ADD COLUMN bare_ids_until timestamptz;

-- It is volatile so that it sees every event that a lease in the same statement saw.
CREATE FUNCTION waybill_keeps_bare_id(p_subscription integer, p_position bigint) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (SELECT sequenced_at FROM waybill_log WHERE position = p_position)
         < (SELECT bare_ids_until FROM waybill_subscription WHERE id = p_subscription);
END $$;
