package dev.waybill.internal.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.postgres.MigrationLocks.Lock;
import org.junit.jupiter.api.Test;

class MigrationLocksOrderTest {

    @Test
    void existingTablesAreLockedInTheNodesOrderAndNoHarderThanNeeded() {
        String earlier = """
                CREATE TABLE waybill_action ();
                CREATE TABLE waybill_claim ();
                CREATE TABLE waybill_cursor ();
                CREATE TABLE waybill_log ();
                CREATE TABLE waybill_outbox ();
                """;
        String migration = """
                CREATE INDEX waybill_action_by_age ON waybill_action (done_at);
                CREATE TRIGGER checked BEFORE INSERT
                ON waybill_outbox EXECUTE FUNCTION waybill_check();
                ALTER TABLE waybill_claim ADD COLUMN n integer;
                CREATE INDEX waybill_claim_by_n ON waybill_claim (n);
                CREATE TABLE waybill_new (n integer);
                CREATE INDEX waybill_new_by_n ON waybill_new (n);
                SELECT FROM waybill_log;
                ALTER TABLE waybill_cursor ADD COLUMN n integer;
                """;

        assertThat(MigrationLocks.of(earlier, migration))
                .containsExactly(
                        new Lock("waybill_cursor", "ACCESS EXCLUSIVE"),
                        new Lock("waybill_claim", "ACCESS EXCLUSIVE"),
                        new Lock("waybill_outbox", "SHARE ROW EXCLUSIVE"),
                        new Lock("waybill_action", "SHARE ROW EXCLUSIVE"));
    }
}
