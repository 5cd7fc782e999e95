package dev.waybill.bench.database;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cli.Database;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {

    private static final Job ONE_KEY_CONTENDED = new Job(new Shape(1, 200), true, 1);

    @ParameterizedTest
    @CsvSource({
        "0 1 2 3 4 5 6 7 8 8, true, '0 missing, 1 too many'",
        "0 1 2 3 4 5 6 7 7, true, '1 missing, 1 too many'",
        "0 1 2 3 4 5 6 7 9, true, '1 missing, 1 too many'",
        "8 1 2 3 4 5 6 7 0, true, 1 effects out of their key's order",
        "0 1 2 3 4 5 6 7 8, false, 'is 0, and should be'"
    })
    void aWrongEffectFailsTheRun(String ids, boolean withTransfers, String message) throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Arena arena = Arena.create(Server.reach(new Database(db.url(), "", "")))) {
            Journal journal = new Journal(withTransfers);
            Stream.of(ids.split(" "))
                    .forEach(id -> journal.postAlone(arena.pool, Shape.USUAL.payment(Long.parseLong(id))));

            assertThatThrownBy(() -> Audit.require(arena, ONE_KEY_CONTENDED, 9, true))
                    .hasMessageContaining(message);
        }
    }
}
