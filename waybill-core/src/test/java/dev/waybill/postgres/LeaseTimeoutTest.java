package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under a statement timeout that no full batch of an external listener can meet. */
@Tag("slow")
class LeaseTimeoutTest extends PostgresRig {

    /** They slow down taking events in, leasing them, and recording their calls. */
    @ParameterizedTest
    @ValueSource(strings = {"INSERT", "UPDATE", "DELETE"})
    void aBatchThatCannotFinishShrinks(String change) {
        List<String> called = new CopyOnWriteArrayList<>();
        ExternalListener listener =
                ExternalListener.named("x").concurrency(200).on(TYPE, byte[].class, event -> called.add(event.id()));
        backlog(listener, events(130, 130));
        db.execute("""
                CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.005); RETURN NULL; END';
                CREATE TRIGGER dawdle AFTER %s ON waybill_pending FOR EACH ROW EXECUTE FUNCTION dawdle()""".formatted(change));

        start(node(db.pool(config -> config.addDataSourceProperty("options", "-c statement_timeout=400")))
                .listener(listener));

        Wait.until(() -> db.number("SELECT count(*) FROM waybill_claim WHERE consumer LIKE 'listener:%'") == 130);
        assertThat(called).hasSize(130).doesNotHaveDuplicates();
    }
}
