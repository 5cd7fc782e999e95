-- First locks every table whose definition changes. Whoever needs one queues behind the request, so an attempt that does
-- not get them all in time lets go of them. That time is below the default deadlock_timeout, so in a deadlock it is the
-- migration that gives way.
SET LOCAL statement_timeout = 0;

DO $$
DECLARE
    c_locks constant text[] := ARRAY[
        :locks];
    c_give_up constant timestamptz := clock_timestamp() + INTERVAL '60' SECOND;
    v_weak boolean;
    v_until timestamptz;
    v_lock text[];
    v_holders text[];
    v_processes text;
BEGIN
    LOOP
        BEGIN
            -- A weak lock comes first. It holds up no reader or writer, so it can wait until autovacuum yields.
            v_until := c_give_up;
            FOREACH v_weak IN ARRAY ARRAY[true, false] LOOP
                FOREACH v_lock SLICE 1 IN ARRAY c_locks LOOP
                    PERFORM set_config('lock_timeout',
                        greatest(1, (extract(epoch FROM v_until - clock_timestamp()) * 1000)::integer)::text, true);
                    EXECUTE format('LOCK TABLE %s IN %s MODE', v_lock[1],
                        CASE WHEN v_weak THEN 'SHARE UPDATE EXCLUSIVE' ELSE v_lock[2] END);
                END LOOP;
                v_until := clock_timestamp() + interval '800 ms';
            END LOOP;
            -- Nothing that follows may wait long either, now that others wait for this transaction.
            SET LOCAL lock_timeout = '500ms';
            RETURN;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            SELECT array_agg(virtualtransaction), string_agg(DISTINCT pid::text, ', ') INTO v_holders, v_processes
            FROM pg_locks
            WHERE granted AND relation = v_lock[1]::regclass
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND (v_lock[2] = 'ACCESS EXCLUSIVE' OR mode NOT IN ('AccessShareLock', 'RowShareLock'));
        END;
        -- Another attempt would only hold others up again while the same transactions are in the way.
        LOOP
            IF clock_timestamp() > c_give_up THEN
                RAISE lock_not_available USING MESSAGE = format(
                    'A long transaction has kept the migration from locking %s for a minute (server processes: %s). '
                    'Nothing was changed. End it, or pause slow listeners, and migrate again.',
                    v_lock[1], coalesce(v_processes, 'none now'));
            END IF;
            PERFORM pg_sleep(0.5);
            EXIT WHEN NOT EXISTS (SELECT FROM pg_locks WHERE virtualtransaction = ANY (v_holders));
        END LOOP;
    END LOOP;
END $$;
