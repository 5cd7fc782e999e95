package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.Migrations;
import dev.waybill.SetupException;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What tells one installation from another, and what a new one has that an upgraded one does not. */
class InstallationTest extends Contract {

    private final List<String> sources = new CopyOnWriteArrayList<>();

    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @Test
    void twoInstallationsInOneDatabaseHaveSourcesOfTheirOwn() {
        Waybill first = recording("waybill_");
        publish(first, event("order-17"));
        publishFromSql();
        Wait.until(() -> sources.size() == 2);
        first.close();
        publish(recording("waybill_"), event("order-18"));
        Wait.until(() -> sources.size() == 3);

        publish(recording("other_"), event("order-17"));

        Wait.until(() -> sources.size() == 4);
        assertThat(sources.subList(0, 3)).containsOnly(sources.get(0)).doesNotContain(sources.get(3));
    }

    @Test
    void anInstallationThatHasPublishedKeepsItsSource() throws SQLException {
        installSchemaOne();
        publishFromSql();
        Migrations.defaults().apply(db.pool(1));

        publish(recording("waybill_"), event("after"));

        Wait.until(() -> sources.size() == 2);
        assertThat(sources).containsOnly("/" + db.name());
    }

    @Test
    void aLostTableIsNamed() {
        Migrations.defaults().apply(db.pool(1));
        db.execute("DROP TABLE waybill_action");

        assertThatThrownBy(() -> Migrations.defaults().validate(db.pool(1)))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("has lost waybill_action", "backup");
    }

    private Waybill recording(String prefix) {
        return start(node().prefix(prefix)
                .listener(Listener.named("l")
                        .startFrom(StartFrom.beginning())
                        .on(TYPE, byte[].class, (event, tx) -> sources.add(event.source()))));
    }

    private void publishFromSql() {
        db.execute((engine == Engine.POSTGRESQL ? "SELECT" : "CALL") + " waybill_publish('" + TYPE + "', 'k', '{}')");
        if (engine == Engine.POSTGRESQL) {
            db.execute("SELECT waybill_wake()");
        }
    }
}
