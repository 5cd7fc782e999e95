-- Default privileges may have opened the new tables to roles that must not read or forge events, so only the owner
-- keeps any. Functions touch events only with their caller's rights, so everyone keeps the usual right to call them.
DO $$
DECLARE
    v_revoke text;
BEGIN
    FOR v_revoke IN
        WITH own AS (
            SELECT oid FROM pg_class WHERE relnamespace = '"%1$s"'::regnamespace AND relname IN (%2$s)
        )
        SELECT format('REVOKE ALL ON %%s FROM %%s', c.oid::regclass, coalesce(nullif(a.grantee, 0)::regrole::text, 'PUBLIC'))
        FROM pg_class c, aclexplode(c.relacl) a
        WHERE a.grantee <> c.relowner AND c.oid IN (
            SELECT oid FROM own UNION ALL
            SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refobjid IN (SELECT oid FROM own))
        UNION
        SELECT format('REVOKE ALL ON FUNCTION %%s FROM %%s', p.oid::regprocedure, a.grantee::regrole)
        FROM pg_proc p, aclexplode(p.proacl) a
        WHERE a.grantee NOT IN (0, p.proowner) AND p.pronamespace = '"%1$s"'::regnamespace AND p.proname IN (%3$s)
    LOOP
        EXECUTE v_revoke;
    END LOOP;
END $$;
