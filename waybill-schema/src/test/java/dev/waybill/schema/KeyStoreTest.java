package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.EventName;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A store of subjects' keys in a database of its own. */
class KeyStoreTest extends People {

    private final TestDatabase store = PostgresServer.shared().newDatabase();

    @Override
    @AfterEach
    void closeAll() {
        super.closeAll();
        store.close();
    }

    @Test
    void aStoreThatIsAwayIsAnOutageAndCostsNoAttempt() throws IOException {
        DataSource direct = store.pool(2);
        Waybill publisher =
                startWithKeys(builder -> builder.subjectKeyStore(direct, "shop").publishOnly());
        int port = URI.create(store.url().substring("jdbc:".length())).getPort();
        try (TcpProxy proxy = new TcpProxy(port);
                LogCapture log = new LogCapture()) {
            HikariDataSource far = store.pool(config -> {
                config.setJdbcUrl(store.url().replace(":" + port, ":" + proxy.port()));
                config.setMinimumIdle(1);
                config.setConnectionTimeout(1000);
            });
            ExternalListener mail = ExternalListener.named("mail")
                    .retry(Retry.attempts(1))
                    .on("*", String.class, event -> received.add(event.payload()));
            Waybill node = startWithKeys(builder -> builder.subjectKeyStore(far, "shop")
                    .listener(reader())
                    .listener(mail)
                    .inbox(Inbox.named("in")));

            proxy.refuse();
            publish(publisher, reminder("waits", "ann"));

            assertThatThrownBy(() -> publish(node, reminder("refused", "bob")))
                    .hasMessageContaining("store of subjects' keys");
            assertThatThrownBy(() -> node.intake("in").accept(incoming("offered", reminded("cy", NAME))))
                    .hasMessageContaining("store of subjects' keys");
            Wait.untilAsserted(() -> assertThat(node.health().problems())
                    .anyMatch(problem -> problem.contains("store of subjects' keys")));
            Wait.until(() -> log.text().contains("mail: its service is down"));
            proxy.restore();

            awaitReceived(reminded("ann", NAME), reminded("ann", NAME));
            assertThat(log.text()).doesNotContain("FAILED");
            assertThat(node.operations().setAside(0, 10)).isEmpty();
            assertThat(liveKeys()).isZero();
        }
    }

    @Test
    void soIsOneThatAListenerNeedsForAFollowUp() {

        AtomicInteger refusals = new AtomicInteger();
        DataSource direct = store.pool(2);
        DataSource keys = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getConnection") && refusals.getAndDecrement() > 0) {
                        throw new SQLException("Connection refused.", "08001");
                    }
                    return method.invoke(direct, arguments);
                });
        Listener listener =
                Listener.named("l").on("a.b", String.class, (event, tx) -> tx.publish(reminder("follows", "ann")));
        Waybill node = startWithKeys(builder ->
                builder.subjectKeyStore(keys, "shop").listener(listener).listener(reader()));

        // More often than a fault of the node's own database is excused.
        refusals.set(5);
        publish(node, NewEvent.json("a.b", "{}"));

        awaitReceived("{}", reminded("ann", NAME));
    }

    @Test
    void aValueUnderAnotherNamespacesKeyIsNamedAsNotClosed() {
        DataSource keys = store.pool(4);
        Collector broker = new Collector();
        try (TestDatabase other = db.server().newDatabase();
                Waybill sender = with(keyring, Waybill.builder(other.pool(4)))
                        .subjectKeyStore(keys, "hr")
                        .relay(broker.relay())
                        .start()) {
            publish(sender, reminder("theirs", "ann"));
            Wait.until(() -> !broker.events.isEmpty());
        }
        startWithKeys(builder -> builder.subjectKeyStore(keys, "shop")
                        .inbox(Inbox.named("in"))
                        .publishOnly())
                .intake("in")
                .accept(copyOf(broker.events.get(0)));

        Erasure erasure = PersonalData.open(pool).withKeyStore(keys).erase(subject("ann"), Undelivered.LEAVE, "Asked.");

        assertThat(erasure.keys()).isEmpty();
        assertThat(erasure.erased())
                .isEqualTo(erasure.older())
                .extracting(EventName::id)
                .containsExactly("theirs");
    }

    @Test
    void theWrongStoreOrNamespaceIsRefusedAndNeverTakenForAnEmptyOne() {
        DataSource keys = store.pool(4);
        publish(startWithKeys(builder -> builder.subjectKeyStore(keys, "shop").publishOnly()), reminder("r", "ann"));
        PersonalData data = PersonalData.open(pool);
        long sealingKey = keyring.keys().get(0).id();

        assertThatThrownBy(() -> startWithKeys(builder -> builder)).hasMessageContaining("a store of their own");
        assertThatThrownBy(() -> startWithKeys(builder -> builder.subjectKeyStore(keys, "hr")))
                .hasMessageContaining("in the namespace \"shop\"");
        assertThatThrownBy(() -> erase(subject("ann"))).hasMessageContaining("--key-store");
        assertThatThrownBy(() -> data.usesOfKey(sealingKey)).hasMessageContaining("--key-store");
        assertThatThrownBy(() -> data.withKeyStore(db.pool(1)).find(subject("ann")))
                .hasMessageContaining("not the key store");
        assertThat(data.withKeyStore(keys).usesOfKey(sealingKey)).isEqualTo(1);

        try (TestDatabase other = db.server().newDatabase();
                Waybill service = with(keyring, Waybill.builder(other.pool(2)))
                        .subjectKeyStore(keys, "hr")
                        .publishOnly()
                        .start()) {
            publish(service, reminder("r", "ann"));
        }
        assertThat(data.withKeyStore(keys).usesOfKey(sealingKey)).isEqualTo(2);
        assertThat(data.withKeyStore(keys)
                        .preview(subject("ann"), Undelivered.LEAVE)
                        .keys())
                .hasSize(1);
    }

    @Test
    void keysThatWereBesideTheTablesMustBeCopiedFirst() {
        publish(startWithKeys(WaybillBuilder::publishOnly), reminder("r", "ann"));

        assertThatThrownBy(() -> startWithKeys(builder -> builder.subjectKeyStore(store.pool(2), "shop")))
                .hasMessageContaining("copy all rows");
    }

    @Test
    void aKeyThatIsMissingOrMisfiledFailsLoudly() {
        Waybill publisher = startWithKeys(WaybillBuilder::publishOnly);
        publish(publisher, reminder("r", "ann"));
        String annsEntry = db.rows("SELECT subject FROM waybill_subject_key").get(0);
        publish(publisher, reminder("s", "mallory"));
        publisher.close();
        db.execute("DELETE FROM waybill_subject_key WHERE subject = ?", annsEntry);
        db.execute("UPDATE waybill_subject_key SET subject = ?", annsEntry);

        Waybill node = startWithKeys(builder -> builder.listener(reader()));

        assertThat(awaitFailed(1).get(0).error()).contains("neither has nor has erased");
        assertThatThrownBy(() -> publish(node, reminder("t", "ann"))).hasMessageContaining("another subject");
    }
}
