-- Roles may use the new tables as they may use the claims, so that running nodes need no further grant.
DO $$
DECLARE
    v_grant text;
BEGIN
    FOR v_grant IN
        SELECT format('GRANT %s ON %s TO %s', a.privilege_type, added, coalesce(nullif(a.grantee, 0)::regrole::text, 'PUBLIC'))
        FROM pg_class c, aclexplode(c.relacl) a,
             unnest(ARRAY['waybill_stale', 'waybill_pruned_claims', 'waybill_tenant_positions', 'waybill_request',
                          'waybill_endpoint', 'waybill_endpoint_queue', 'waybill_delivery',
                          'waybill_delivery_attempt', 'waybill_subject_key', 'waybill_recurring']::regclass[]) added
        WHERE c.oid = 'waybill_claim'::regclass
    LOOP
        EXECUTE v_grant;
    END LOOP;
END $$;
