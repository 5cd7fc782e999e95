package dev.waybill.spring.listeners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Transaction;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.WaybillRetry;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Every shape of method, on every kind of bean, gets the event once. */
class SignaturesTest {

    private static final Queue<String> calls = new ConcurrentLinkedQueue<>();

    static class Shapes {
        @WaybillListener("payload")
        void payload(Posted posted) {
            calls.add("payload " + posted.note());
        }

        @WaybillListener("event")
        void event(Transaction tx, Event<Posted> event) throws SQLException {
            calls.add("event " + event.key() + " " + tx.connection().getAutoCommit());
        }

        @WaybillListener("batch")
        void batch(List<Posted> all, Transaction tx) {
            calls.add("batch " + all.get(0).note());
        }

        @WaybillListener(
                value = "bytes",
                types = {"other.*", "bank.*"})
        void bytes(Event<byte[]> event) {
            calls.add("bytes " + new String(event.payload(), UTF_8));
        }

        @WaybillExternalListener("external")
        void external(Posted posted) {
            calls.add("external " + TransactionSynchronizationManager.isActualTransactionActive());
        }

        @WaybillExternalListener(
                value = "unsure",
                askFirst = "wasSent",
                timeout = "500ms",
                retry = @WaybillRetry(firstDelay = "1ms"))
        void unsure(ExternalEvent<Posted> event) {
            throw new UnknownOutcome("No answer.");
        }

        boolean wasSent(ExternalEvent<?> event) {
            // A lookup that overruns the short timeout is rightly made again.
            String call = "asked " + event.key();
            return calls.contains(call) || calls.add(call);
        }
    }

    interface Consumer<T> {
        void take(T payload);
    }

    @Transactional
    static class BehindAnInterface implements Consumer<Posted> {
        @Override
        @WaybillListener("interface")
        public void take(Posted posted) {
            calls.add("interface " + posted.note());
        }
    }

    abstract static class Generic<T> {
        @WaybillListener("inherited")
        void take(Event<T> event) {
            calls.add("inherited " + event.payload().getClass().getSimpleName());
        }
    }

    @Lazy
    static class Inheriting extends Generic<Posted> {}

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped {
        @WaybillListener("scoped")
        public void take(Posted posted) {
            calls.add("scoped " + posted.note());
        }
    }

    static class Factory {
        @Bean
        Consumer<Posted> consumer() {
            return new BehindAnInterface();
        }
    }

    @Test
    void eachIsCalled() {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database, Shapes.class, Factory.class, Inheriting.class, Scoped.class)
                        .properties("spring.aop.proxy-target-class=false")
                        .run()) {
            app.getBean(Waybill.class).inTransaction(tx -> tx.publish(new Posted("k", "n")));

            Wait.untilAsserted(() -> assertThat(calls)
                    .containsExactlyInAnyOrder(
                            "payload n",
                            "event k false",
                            "batch n",
                            "bytes {\"account\":\"k\",\"note\":\"n\"}",
                            "external false",
                            "asked k",
                            "interface n",
                            "inherited Posted",
                            "scoped n"));
        }
    }
}
