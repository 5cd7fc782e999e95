package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer.Brand;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction's last event and its commit are one call, which must be as safe as two. */
class MySqlCommitWithEventTest extends MySqlRig {

    private static final NewEvent KEYED = NewEvent.json(TYPE, "{}").withKey("k");

    @BeforeEach
    void createWork() {
        db.execute("CREATE TABLE work (n int)");
    }

    @Test
    void aWriteThatWaitedCommitsOnlyIfItsClientIsStillThere() throws Exception {
        TcpProxy proxy = proxy();
        Waybill gone = start(node(through(proxy)).publishOnly());
        Waybill patient = start(node().publishOnly());
        Future<Integer> kept;
        try (Connection holder = db.begin()) {
            patient.publish(holder, KEYED);
            Future<Integer> lost = inBackground(() -> work(gone, 1));
            kept = inBackground(() -> work(patient, 2));
            Wait.until(() -> db.number("""
                    SELECT count(*) FROM information_schema.processlist
                    WHERE db = DATABASE() AND command = 'Query' AND time >= 2""") == 2);

            proxy.refuse();
            assertThatThrownBy(lost::get).hasCauseInstanceOf(CommitInDoubtException.class);
            holder.commit();
        }
        kept.get();

        // It queues behind both.
        work(patient, 3);
        assertThat(db.rows("SELECT n FROM work ORDER BY n")).containsExactly("2", "3");
        assertThat(versions()).containsExactly("1", "2", "3");
    }

    @Test
    void aWriteThatFailsLeavesNoDoubt() {
        Waybill waybill = start(node().publishOnly());
        db.execute("ALTER TABLE waybill_outbox ADD CONSTRAINT refuses_all CHECK (size < 0)");

        assertThatThrownBy(() -> work(waybill, 1))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "refuses_all");

        assertThat(db.rows("SELECT n FROM work")).isEmpty();
    }

    @Test
    void aChangeToTheSealedTypesCostsNeitherTheWorkNorTheEvent() throws SQLException {
        Waybill waybill = start(node().publishOnly());
        db.execute("INSERT INTO waybill_sealed_type VALUES (1, 'other.type', '', '')");

        work(waybill, 7);

        assertThat(db.rows("SELECT n FROM work")).containsExactly("7");
        assertThat(versions()).containsExactly("1");
    }

    /** A driver that fails over would send the call again, not knowing that it has committed. */
    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mariadb:", "jdbc:mariadb:sequential:"})
    void aCommitWhoseReplyIsLostIsNotRepeated(String scheme) throws Exception {
        TcpProxy proxy = proxy();
        String url = server().url(Brand.MARIADB, db.name(), proxy.port()).replace("jdbc:mariadb:", scheme);
        Waybill waybill = start(node(db.pool(config -> config.setJdbcUrl(url))).publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(KEYED);
                    assertThat(proxy.cutNextReply(Pattern.compile("waybill_append_and_commit|COMMIT")))
                            .isNotDone();
                }))
                .isInstanceOf(CommitInDoubtException.class);

        assertThat(versions()).containsExactly("1");
    }

    private static int work(Waybill waybill, int number) throws SQLException {
        return waybill.fromTransaction(tx -> {
            Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (?)", number);
            tx.publish(KEYED);
            return number;
        });
    }

    private List<String> versions() {
        return db.rows("SELECT key_version FROM waybill_outbox ORDER BY seq");
    }
}
