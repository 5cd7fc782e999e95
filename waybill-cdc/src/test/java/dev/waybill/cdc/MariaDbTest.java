package dev.waybill.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.Wait;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What needs a binlog server that starts quickly, or that has semi-synchronous replication built in. */
class MariaDbTest extends Rig {

    private final MySqlServer server = MySqlServer.mariadb();

    @Override
    Engine engine() {
        return Engine.MARIADB;
    }

    @Test
    void aCommitThatWaitsForItsReplicaIsDeliveredWhenItCanBeSeen() throws Exception {
        Tap feed = new Tap(cdc()).commitsOnly();
        CountedPool pool = pool();
        start(node(pool), feed);
        // Or the node's own first write would wait for the replica too.
        Wait.until(() -> db.number("SELECT count(attended_until) FROM waybill_subscription") == 1);
        afterwards(() -> server.administer("SET GLOBAL rpl_semi_sync_master_enabled = OFF"));
        server.administer("SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC");
        server.administer("SET GLOBAL rpl_semi_sync_master_timeout = 600000");
        server.administer("SET GLOBAL rpl_semi_sync_master_enabled = ON");

        Future<?> commit = inBackground(() -> db.rows(engine().publish(), "1"));
        Wait.until(() -> feed.reports.commits.contains("published"));
        pool.awaitLooks(1);
        assertThat(delivered).isEmpty();
        assertThat(commit).isNotDone();

        server.administer("SET GLOBAL rpl_semi_sync_master_enabled = OFF");
        commit.get();
        awaitDelivered("1");
    }

    @Test
    void aBinlogThatIsOffOrLeavesTheDatabaseOutIsNamed() {
        afterwards(server::restartWith);

        server.restartWith("--skip-log-bin");
        assertThat(cdc().check().problems()).singleElement().asString().contains("log_bin is off");

        server.restartWith("--binlog-do-db=shop", "--binlog-do-db=books");
        assertThat(cdc().check().problems())
                .singleElement()
                .asString()
                .contains("leaves out the database " + db.name());
        assertThat(cdc().check("books", "waybill_").problems()).isEmpty();
    }
}
