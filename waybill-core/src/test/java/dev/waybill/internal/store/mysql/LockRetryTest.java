package dev.waybill.internal.store.mysql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.contract.Engine;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LockRetryTest {

    static Stream<Engine> engines() {
        return Engine.chosen().filter(engine -> engine != Engine.POSTGRESQL);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("engines")
    void itGivesUpWithTheCauseWhenItsPatienceEnds(Engine engine) throws SQLException {
        try (TestDatabase db = engine.server().newDatabase();
                Connection open = db.begin();
                Connection migrating = db.begin()) {
            db.execute("CREATE TABLE busy (id INT PRIMARY KEY)");
            Jdbc.execute(open, "INSERT INTO busy VALUES (1)");
            Jdbc.execute(migrating, "SET SESSION lock_wait_timeout = 1");

            assertThatThrownBy(() -> new LockRetry(Duration.ZERO).execute(migrating, "ALTER TABLE busy ADD n INT"))
                    .hasMessageContainingAll("long transaction", "migrate again");
        }
    }
}
