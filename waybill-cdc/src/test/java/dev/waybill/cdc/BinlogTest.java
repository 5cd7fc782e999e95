package dev.waybill.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.SetupException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The binlog's follower alone. It reads no column, so tables with the right names will do. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class BinlogTest extends Rig {

    @Parameter
    Engine engine;

    private final Reports reports = new Reports();

    @Override
    Engine engine() {
        return engine;
    }

    @BeforeEach
    void createTables() {
        for (String table : List.of("waybill_outbox", "waybill_action", "other_outbox")) {
            db.execute("CREATE TABLE " + table + " (body LONGBLOB)");
        }
    }

    @Test
    void onlyCommittedInsertsIntoItsOwnTablesAreReported() throws Exception {
        TestDatabase other = closeLater(server().newDatabase());
        other.execute("CREATE TABLE waybill_outbox (body LONGBLOB)");
        db.execute("INSERT INTO waybill_outbox VALUES ('before the start')");
        Reports second = new Reports();
        startFollowing(cdc(), "waybill_", reports);
        startFollowing(cdc(), "other_", second);

        other.execute("INSERT INTO waybill_outbox VALUES ('another database')");
        db.execute("INSERT INTO other_outbox VALUES (repeat('more than one packet', 900000))");
        db.execute("UPDATE waybill_outbox SET body = 'updated'");
        db.execute("DELETE FROM waybill_outbox");
        try (Connection undone = db.begin()) {
            Jdbc.execute(undone, "INSERT INTO waybill_outbox VALUES ('rolled back')");
            undone.rollback();
        }
        server().administer("FLUSH BINARY LOGS");
        db.execute("INSERT INTO waybill_action VALUES ('')");
        db.execute("INSERT INTO waybill_outbox VALUES ('one'), ('two')");
        db.execute("INSERT INTO waybill_action VALUES ('')");

        awaitReports("changed", "published", "changed");
        Wait.untilAsserted(() -> assertThat(second.commits).containsExactly("published"));
    }

    @Test
    void compressedTransactionsAreRead() throws SQLException {
        startFollowing(cdc(), "waybill_", reports);

        try (Connection connection = db.begin()) {
            if (engine == Engine.MYSQL) {
                Jdbc.execute(connection, "SET binlog_transaction_compression = ON");
            } else {
                afterwards(() -> server().administer("SET GLOBAL log_bin_compress = OFF"));
                server().administer("SET GLOBAL log_bin_compress = ON");
            }
            for (String table : List.of("other_outbox", "waybill_outbox", "waybill_action")) {
                Jdbc.execute(connection, "INSERT INTO other_outbox VALUES (repeat('filler', 50000))");
                Jdbc.execute(connection, "INSERT INTO " + table + " VALUES (repeat('payload', 1000))");
                connection.commit();
            }
        }

        awaitReports("published", "changed");
        assertThat(server().administer("SHOW BINARY LOGS"))
                .flatMap(file -> server().administer("SHOW BINLOG EVENTS IN '" + file.split(" ", -1)[0] + "'"))
                .anyMatch(event -> event.toString().matches("(?s).* (Transaction_payload|Write_rows_compressed).*"));
    }

    @Test
    void heartbeatsKeepAnIdleStreamAndSilenceEndsIt() throws Exception {
        TcpProxy proxy = proxy();
        AtomicReference<Future<?>> following = new AtomicReference<>();

        // The server is the clock. A machine that stalls costs another try, and without heartbeats none succeeds.
        Wait.until(() -> {
            Reports attempt = new Reports();
            following.set(follow(hasty(proxy.port()), db.name(), "waybill_", attempt));
            attempt.awaitLive(1);
            db.execute("DO SLEEP(?)", 1.3 * HASTY.silenceMillis() / 1000);
            return !following.get().isDone();
        });

        proxy.silence();
        assertThatThrownBy(following.get()::get).hasMessageContaining("timed out");
    }

    @Test
    void theGrantThatIsNamedIsEnough() {
        String account = "'reader_" + db.name() + "'@'%'";
        server().administer("CREATE USER " + account + " IDENTIFIED BY 'Pa55 &w%rd'");
        Cdc cdc = Cdc.of(db.url(), "reader_" + db.name(), "Pa55 &w%rd");
        List<String> problems = cdc.check().problems();
        assertThat(problems).singleElement().asString().contains("GRANT REPLICATION SLAVE, ", account);

        // It may now ask where the binlog ends, and still not read it.
        server().administer("GRANT REPLICATION CLIENT ON *.* TO " + account);
        assertThat(cdc.check().problems()).isEqualTo(problems);
        assertThatThrownBy(follow(cdc, db.name(), "waybill_", reports)::get)
                .cause()
                .isInstanceOf(SetupException.class)
                .hasMessage(problems.get(0));
        assertThat(reports.lives).hasValue(0);

        server().administer(problems.get(0).replaceAll(".*(GRANT .*);", "$1"));
        assertThat(cdc.check().problems()).isEmpty();
        startFollowing(cdc, "waybill_", reports);
        db.execute("INSERT INTO waybill_outbox VALUES ('')");
        awaitReports("published");

        assertThat(Cdc.of(db.url() + "&password=Pa55-wrong", "reader_" + db.name(), null)
                        .check()
                        .problems())
                .singleElement()
                .asString()
                .contains("Access denied")
                .doesNotContain("Pa55");
        assertThat(log()).doesNotContain("Pa55");
    }

    @Test
    void aBinlogOfStatementsIsNamed() {
        afterwards(() -> server().administer("SET GLOBAL binlog_format = ROW"));
        server().administer("SET GLOBAL binlog_format = MIXED");

        assertThat(cdc().check().problems()).singleElement().asString().contains("binlog_format is MIXED");
        assertThatThrownBy(follow(cdc(), db.name(), "waybill_", reports)::get).hasMessageContaining("Set it to ROW");
    }

    @Test
    void theOtherMakersDriverWillDo() {
        String url = server().url(server().brand().other(), db.name(), server().port());

        assertThat(Cdc.of(url, null, null).check().problems()).isEmpty();
    }

    private void startFollowing(Cdc cdc, String prefix, Reports into) {
        Future<?> following = follow(cdc, db.name(), prefix, into);
        Wait.until(() -> into.lives.get() > 0 || (following.isDone() && following.get() != null));
    }

    private MySqlServer server() {
        return (MySqlServer) engine.server();
    }

    private void awaitReports(String... expected) {
        Wait.untilAsserted(() -> assertThat(reports.commits).containsExactly(expected));
    }
}
