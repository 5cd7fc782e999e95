package dev.waybill.jta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another database in the same transaction, which makes its commit one of two phases. */
class SecondResourceTest extends OnEachEngine {

    private static TestDatabase other;

    @BeforeEach
    void emptyTheOther() {
        if (other == null) {
            other = Engine.POSTGRESQL.database().server().newDatabase();
            other.execute("CREATE TABLE copy (what text UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        }
        other.execute("DELETE FROM copy");
    }

    @Test
    void anXaResourceCommitsWithTheClaimOrNotAtAll() throws Exception {
        assumeTrue(engine == Engine.POSTGRESQL_XA);
        DataSource second = pool(other.url(), Engine.POSTGRESQL_XA::enlist);
        listen((event, tx) -> {
            service(event.payload());
            copy(second, event.payload());
            if (event.payload().equals("paid")) {
                tx.publish(event("follow-up"));
                if (event.attempt() == 1) {
                    // The other database refuses this only when it is asked to prepare.
                    copy(second, event.payload());
                }
            }
        });

        publish("paid");

        Wait.until(() -> effects().contains("follow-up"));
        assertEffects("paid", "follow-up");
        Wait.untilAsserted(
                () -> assertThat(other.rows("TABLE copy")).containsExactlyInAnyOrder("paid", "follow-up", "end"));
    }

    @Test
    void unlessBothAreXaTheAttemptFailsAndNothingCommits() throws Exception {
        boolean ownIsXa = engine == Engine.POSTGRESQL_XA;
        DataSource second = pool(other.url(), (ownIsXa ? Engine.POSTGRESQL : Engine.POSTGRESQL_XA)::enlist);
        listen((event, tx) -> {
            service(event.payload());
            copy(second, event.payload());
        });

        publish("paid");

        assertThat(awaitFailed().error()).contains("one is not XA");
        assertThat(effects()).isEmpty();
        assertThat(other.rows("TABLE copy")).isEmpty();
    }

    @Test
    void theApplicationsOwnTransactionMayMixThem() throws Exception {
        DataSource second = pool(other.url(), Engine.POSTGRESQL_XA::enlist);
        record();

        Narayana.transactional(() -> {
            waybill.publish(event("paid"));
            copy(second, "paid");
        });

        assertEffects("paid");
        assertThat(other.rows("TABLE copy")).containsExactly("paid");
    }

    private static void copy(DataSource second, String what) throws SQLException {
        try (Connection connection = second.getConnection()) {
            Jdbc.execute(connection, "INSERT INTO copy VALUES (?)", what);
        }
    }
}
