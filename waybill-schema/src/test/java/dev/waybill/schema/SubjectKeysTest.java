package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.SubjectKeys;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.WaybillException;
import dev.waybill.schema.Keyring.Use;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What each database must do for subjects' keys. */
@ParameterizedClass
@ValueSource(strings = {"postgresql", "mysql", "mariadb"})
class SubjectKeysTest extends People {

    @Parameter
    String engine;

    @Override
    String engine() {
        return engine;
    }

    @Test
    @Tag("slow")
    void anErasureClosesEveryCopyOfOnePersonsValuesAndNobodyElses() throws SQLException {
        Collector broker = new Collector();
        Listener failing = Listener.named("failing").on(MoneySent.class, (event, tx) -> {
            throw new IllegalStateException("It went wrong.");
        });
        Waybill node = startWithKeys(builder -> builder.listener(reader())
                .listener(failing)
                .relay(broker.relay())
                .inbox(Inbox.named("in")));
        publish(node, NewEvent.of(annPaysBob()).withId("sent"));
        String column = node.subjectKeys().seal(ANN, TAX_ID, "customer/1/taxId");
        assertThat(node.subjectKeys().open(column, "customer/1/taxId")).contains(TAX_ID);
        node.operations().skip(awaitFailed(1).get(0), "Never mind.");
        awaitIdle(node, 1);
        assertThat(stored()).contains("went wrong").doesNotContain(ANN, BOB, NAME);
        assertThat(PersonalData.open(pool).export(subject(ANN)))
                .contains("\"data\":{\"cents\":5,\"payer\":{\"email\":\"" + ANN + "\",\"name\":\"" + NAME
                        + "\"},\"payee\":{}}");

        try (Connection writing = withSnapshot(false);
                Connection reading = withSnapshot(true)) {
            Erasure erasure = erase(subject(ANN));

            assertThat(erasure.erased()).extracting(EventName::id).containsExactly("sent");
            assertThat(erasure.keys())
                    .hasSize(1)
                    .isEqualTo(PersonalData.open(pool).erasedKeys());
            assertThat(erasure.keysDestroyed()).isTrue();
            assertThat(node.subjectKeys().in(reading).open(column, "customer/1/taxId"))
                    .isEmpty();
            try {
                String later = node.subjectKeys().in(writing).seal(ANN, "later", "");
                assertThat(later).doesNotContain(erasure.keys());
            } catch (WaybillException e) {
                // A server may refuse to show a snapshot what has changed since.
                assertThat(e).hasMessageContaining("could not serialize");
            }
        }

        assertThat(node.subjectKeys().open(column, "customer/1/taxId")).isEmpty();
        assertThat(db.rows("SELECT COUNT(*) FROM waybill_dropped WHERE error LIKE '%was erased%'"))
                .containsExactly("1");
        assertThat(stored()).doesNotContain(keyring.index("name", NAME)).contains(keyring.index("name", "Bobbington"));
        assertThat(node.operations().actions(Long.MAX_VALUE, 3))
                .extracting(action -> action.action() + ": " + action.detail())
                .containsExactly(
                        "destroy keys: the keys "
                                + PersonalData.open(pool).erasedKeys().get(0),
                        "erase: 1 event with one subject",
                        "export: one subject");

        received.clear();
        try (TestDatabase other = db.server().newDatabase();
                Waybill service = with(keyring, Waybill.builder(other.pool(4)))
                        .subjectKeyStore(pool, "billing")
                        .inbox(Inbox.named("in"))
                        .listener(reader())
                        .start()) {
            service.intake("in").accept(copyOf(broker.events.get(0)));
            publish(node, reminder("later", ANN));
            awaitReceived(
                    "{\"cents\":5,\"payer\":{\"email\":null,\"name\":null},\"payee\":{\"email\":\"" + BOB
                            + "\",\"name\":\"Bobbington\"}}",
                    reminded(ANN, NAME));
        }
    }

    @Test
    void aKeyCommitsWithItsEnvelopesAndNeedsNoSecondConnection() throws SQLException {
        pool = db.pool(1);
        Waybill node = startWithKeys(builder -> builder.maxConnections(1).listener(reader()));

        try (Connection first = db.begin();
                Connection second = db.begin()) {
            node.publish(first, reminder("rolled-back", "ann"));
            node.publish(first, reminder("rolled-back-too", "ann"));
            node.publish(second, reminder("beside-it", "ann"));
            first.rollback();
            second.commit();

            Savepoint savepoint = first.setSavepoint();
            node.publish(first, reminder("taken-back", "bob"));
            first.rollback(savepoint);
            node.publish(first, reminder("after-it", "bob"));
            first.commit();
        }
        node.inTransaction(tx -> {
            tx.publish(reminder("one", "cy"));
            tx.publishAll(List.of(reminder("two", "cy"), reminder("three", "Cy")));
        });

        awaitReceived(
                reminded("ann", NAME),
                reminded("bob", NAME),
                reminded("cy", NAME),
                reminded("cy", NAME),
                reminded("Cy", NAME));
        assertThat(liveKeys()).isEqualTo(4);
    }

    @Test
    void aCachedKeyCostsNoStatementAndIsPutBackIfTheStoreHasLostIt() throws SQLException {
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        try (Connection connection = db.begin()) {
            List<String> statements = new ArrayList<>();
            Connection watched = watched(connection, statements);

            // As a failover does, this takes the key away from under the cache.
            Wait.until(() -> {
                db.execute("DELETE FROM waybill_outbox");
                statements.clear();
                node.publish(watched, reminder(UUID.randomUUID().toString(), "ann"));
                connection.commit();
                if (statements.toString().contains("subject_key")) {
                    return false;
                }
                db.execute("DELETE FROM waybill_subject_key");
                statements.clear();
                node.publish(watched, reminder(UUID.randomUUID().toString(), "ann"));
                connection.commit();
                return !statements.toString().contains("subject_key");
            });
            assertThat(statements).hasSize(1);
        }

        Wait.untilAsserted(() ->
                assertThat(PersonalData.open(pool).verify(keyring).problems()).isEmpty());
    }

    @Test
    void rewrappingLetsTheOldKeysGoAndLosesNothing() throws Exception {
        Waybill old = startWithKeys(WaybillBuilder::publishOnly);
        List<String> columns = old.fromTransaction(tx -> IntStream.range(0, 300)
                .mapToObj(i -> old.subjectKeys().in(tx.connection()).seal("c" + i, "v" + i, ""))
                .toList());
        old.close();
        Keyring added = keyring.withNewKey(Use.SEALING).withNewKey(Use.INDEX);
        Keyring rotated = added.withPrimary(KeyringTest.newest(added, Use.SEALING))
                .withPrimary(KeyringTest.newest(added, Use.INDEX));
        Keyring retired = rotated.without(keyring.keys().get(0).id())
                .without(keyring.keys().get(1).id());
        PersonalData data = PersonalData.open(pool);
        assertThat(keyring.keys()).extracting(key -> data.usesOfKey(key.id())).containsExactly(300L, 300L);
        assertThat(data.verify(retired).failed()).isEqualTo(300);
        assertThatThrownBy(() -> data.rewrap(retired)).hasMessageContaining("300 were not");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.find(Person.withSubject("c1", retired)))
                .withMessageContaining("which this keyring lacks");

        try (Connection busy = db.begin();
                PreparedStatement lock =
                        busy.prepareStatement("SELECT 1 FROM waybill_subject_key WHERE id = ? FOR UPDATE")) {
            lock.setString(1, db.rows("SELECT MAX(id) FROM waybill_subject_key").get(0));
            lock.execute();
            CompletableFuture<Long> moved = CompletableFuture.supplyAsync(() -> data.rewrap(rotated));
            Wait.until(() -> data.usesOfKey(keyring.keys().get(0).id()) == 1);
            busy.rollback();
            assertThat(moved.get()).isEqualTo(300);
        }

        assertThat(data.rewrap(rotated)).isZero();
        assertThat(keyring.keys()).extracting(key -> data.usesOfKey(key.id())).containsExactly(0L, 0L);
        SubjectKeys keys =
                start(builder -> with(retired, builder).publishOnly()).subjectKeys();
        for (int i = 0; i < columns.size(); i += 10) {
            assertThat(keys.open(columns.get(i), "")).contains("v" + i);
            keys.seal("c" + i, "again", "");
        }
        assertThat(liveKeys()).isEqualTo(300);
    }

    private Connection withSnapshot(boolean readOnly) throws SQLException {
        Connection connection = db.begin();
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        connection.setReadOnly(readOnly);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT COUNT(*) FROM waybill_subject_key");
        }
        return connection;
    }

    private static Connection watched(Connection connection, List<String> statements) {
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().startsWith("prepare")) {
                        statements.add((String) arguments[0]);
                    }
                    return method.invoke(connection, arguments);
                });
    }
}
