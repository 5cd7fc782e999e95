package dev.waybill.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is particular to PostgreSQL's WAL. */
@Tag("slow")
class WalTest extends Rig {

    private static final String SLOTS = "SELECT count(*) FROM pg_replication_slots";
    private static final Pace EAGER = new Pace(Wait.DEADLINE, Wait.DEADLINE, HASTY.advance());

    private final PostgresServer server = PostgresServer.shared();

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void eachInstallationHearsOnlyItsOwnCommits() throws Exception {
        Tap plain = new Tap(cdc());
        Tap elsewhere = new Tap(cdc());
        Tap prefixed = new Tap(cdc());
        start(bare(pool()), plain);
        start(bare(pool()).schema("Büro 2"), elsewhere);
        start(bare(pool()).prefix("other_"), prefixed);

        try (Connection undone = db.begin()) {
            Jdbc.execute(undone, engine().publish(), "0");
            undone.rollback();
        }
        List<Tap> feeds = List.of(plain, elsewhere, prefixed);
        List<String> functions = List.of("waybill_publish", "\"Büro 2\".waybill_publish", "other_publish");
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < feeds.size(); i++) {
                String transaction = db.rows("SELECT pg_current_xact_id() FROM " + functions.get(i) + "('a', 'k', '1')")
                        .get(0);
                List<String> commits = feeds.get(i).reports.commits;
                Wait.until(() -> commits.contains("published " + transaction));
                assertThat(commits).hasSize(round + 1);
            }
        }

        assertThat(db.number(SLOTS + " WHERE temporary")).isEqualTo(3);
        assertThat(db.rows("SELECT pubinsert, pubupdate OR pubdelete OR pubtruncate FROM pg_publication"))
                .containsExactly("t f", "t f", "t f");
        // Sequencing deletes from a published table.
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_outbox") == 0);
    }

    @Test
    void aCommitThatWaitsForItsStandbyIsDeliveredWhenItCanBeSeen() throws Exception {
        db.execute("ALTER DATABASE " + db.name() + " SET synchronous_commit = local");
        Tap feed = new Tap(cdc()).commitsOnly();
        CountedPool pool = pool();
        start(node(pool), feed);
        nameStandbys("absent");

        Future<?> commit = commitThatWaits();
        Wait.until(() -> feed.reports.commits.stream().anyMatch(report -> report.startsWith("published")));
        pool.awaitLooks(12);
        assertThat(delivered).isEmpty();
        assertThat(commit).isNotDone();

        nameStandbys("");
        commit.get();
        awaitDelivered("1");
    }

    @Test
    void theFeedNeverStandsInForASynchronousStandby() throws Exception {
        db.execute("ALTER DATABASE " + db.name() + " SET synchronous_commit = local");
        db.reconnect();
        start(node(pool()), new Tap(hasty(server.port())));
        nameStandbys("*");

        Future<?> commit = commitThatWaits();

        awaitLog("synchronous_standby_names has a *");
        Wait.until(() -> db.number(SLOTS) == 0);
        assertThat(commit).isNotDone();
        assertThat(cdc().check().problems()).singleElement().asString().contains("synchronous_standby_names");
    }

    @Test
    void anIdleSlotLetsGoOfOtherDatabasesWal() {
        Tap feed = new Tap(new Cdc(JdbcUrl.parse(db.url(), null, null), EAGER));
        start(bare(pool()), feed);
        String before = db.rows("SELECT pg_current_wal_insert_lsn()").get(0);

        Wait.until(() -> {
            server.administer("CREATE TABLE noise (n int); DROP TABLE noise");
            server.administer("CHECKPOINT");
            return db.number(SLOTS + " WHERE restart_lsn > ?::pg_lsn", before) == 1;
        });

        assertThat(feed.attempts).hasValue(1);
    }

    @Test
    void theSlotOfANodeThatGoesSilentIsDropped() throws Exception {
        TcpProxy proxy = proxy();
        start(bare(pool()), new Tap(hasty(proxy.port())));

        proxy.silence();

        Wait.until(() -> db.number(SLOTS) == 0);
        awaitLog("The change feed is down");
    }

    @Test
    void anOpenTransactionDelaysTheSlotAndNothingElse() throws Exception {
        Tap feed = new Tap(hasty(server.port()));
        try (Connection open = db.begin()) {
            Jdbc.execute(open, "CREATE TABLE unfinished (n int)");
            start(node(pool()).pollInterval(OFTEN).changeFeed(feed));
            awaitLog("until every open transaction that has written has ended");
            publish("1");
            awaitDelivered("1");
            assertThat(feed.reports.lives).hasValue(0);
        }
        feed.reports.awaitLive(1);
    }

    @Test
    void aServerThatIsNotSetUpIsPolledUntilItIs() {
        afterwards(server::restartWith);
        server.restartWith("wal_level=replica", "max_replication_slots=0", "max_wal_senders=0");
        db.reconnect();
        Tap feed = new Tap(cdc());
        start(node(pool()).pollInterval(OFTEN).changeFeed(feed));

        assertThat(cdc().check().problems())
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("wal_level is replica. Set it to logical"),
                        problem -> assertThat(problem).contains("Raise max_replication_slots"),
                        problem -> assertThat(problem).contains("Raise max_wal_senders"));
        publish("1");
        awaitDelivered("1");
        Wait.until(() -> feed.attempts.get() > 3);
        assertThat(log()).containsOnlyOnce("wal_level is replica");
        assertThat(db.number("SELECT count(*) FROM pg_publication")).isZero();

        server.restartWith("max_slot_wal_keep_size=1GB");
        db.reconnect();
        feed.reports.awaitLive(1);
        assertThat(cdc().check()).isEqualTo(new Cdc.Check(List.of(), List.of()));
        assertThat(log()).doesNotContain("max_slot_wal_keep_size");
    }

    @Test
    void theLogGivesTheSqlThatARoleNeeds() {
        String role = "reader_" + db.name();
        db.execute("CREATE ROLE " + role + " LOGIN");
        Cdc cdc = Cdc.of(db.url() + "&password=Pa55-in-url", role, null);
        Tap feed = new Tap(cdc);
        assertThat(cdc.check().warnings()).anyMatch(warning -> warning.contains("tables are not in the schema public"));
        start(node(pool()).changeFeed(feed.commitsOnly()));

        awaitLog("CREATE PUBLICATION");
        assertThat(cdc.check().problems())
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("run: CREATE PUBLICATION waybill_wakeups FOR TABLE"),
                        problem -> assertThat(problem).contains("ALTER ROLE " + role + " REPLICATION;"));
        db.execute(log().replaceAll("(?s).*(CREATE PUBLICATION [^;]*);.*", "$1"));
        awaitLog("ALTER ROLE");
        db.execute(log().replaceAll("(?s).*(ALTER ROLE [^;]*);.*", "$1"));

        feed.reports.awaitLive(1);
        publish("1");
        awaitDelivered("1");
        assertThat(cdc.check().ready()).isTrue();
        assertThat(log()).containsOnlyOnce("max_slot_wal_keep_size is not set").doesNotContain("Pa55");
    }

    @Test
    void aPoolerIsNamedUnlessItCarriesTheStream() throws Exception {
        PgBouncer pooler = closeLater(new PgBouncer(server, "session"));
        Tap feed = new Tap(Cdc.of(pooler.url(db), null, null));

        start(bare(pool()).changeFeed(feed));

        // PgBouncer does from 1.23.
        Wait.until(() -> log().contains("leads straight to PostgreSQL") || feed.reports.lives.get() > 0);
        assertThat(log()).doesNotContain("PSQLException");
    }

    @Test
    void aPublicationThatLostItsTablesIsMended() {
        db.execute("CREATE PUBLICATION waybill_wakeups WITH (publish = 'delete')");
        start(node(pool()), new Tap(cdc()).commitsOnly());

        publish("1");

        awaitDelivered("1");
    }

    @Test
    void aFeedThatIsLiveAndBlindIsFoundOut() {
        // Its tables, in another schema, stand for those on another server.
        start(bare(pool()).schema("elsewhere").publishOnly());
        Cdc cdc = cdc();
        Tap blind = new Tap(tables -> cdc.follower(new ChangeFeed.Tables("elsewhere", tables.prefix())));
        Waybill node = start(node(pool()).pollInterval(OFTEN), blind);

        Wait.until(() -> {
            publish("1");
            return log().contains("does not report events that polling finds");
        });

        Wait.until(() -> !delivered.isEmpty());
        assertThat(node.health().problems()).isEmpty();
    }

    @Test
    void closingANodeEndsItsStreamAndItsThread() {
        for (int i = 0; i < 4; i++) {
            Tap feed = new Tap(cdc());
            try (Waybill node = bare(pool()).changeFeed(feed).start()) {
                feed.reports.awaitLive(i % 2);
            }
        }

        Wait.until(
                () -> db.number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'waybill-cdc'") == 0);
        Wait.until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().contains("change-feed")));
        assertThat(log()).doesNotContain("is down");
    }

    private void nameStandbys(String names) {
        if (!names.isEmpty()) {
            afterwards(() -> nameStandbys(""));
        }
        server.administer("ALTER SYSTEM SET synchronous_standby_names = '" + names + "'");
        server.administer("SELECT pg_reload_conf()");
        Wait.until(() -> db.rows("SHOW synchronous_standby_names").contains(names));
        // It is the checkpointer that makes commits wait, and it reads its settings before it does this.
        server.administer("CHECKPOINT");
    }

    private Future<?> commitThatWaits() {
        Future<?> commit = inBackground(() -> {
            try (Connection connection = db.begin()) {
                Jdbc.execute(connection, "SET synchronous_commit = on");
                Jdbc.execute(connection, engine().publish(), "1");
                connection.commit();
                return true;
            }
        });
        Wait.until(() -> db.number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'") > 0);
        return commit;
    }
}
