package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An event that kills each node that sends it. Here a node dies by losing the database for good. */
@Tag("slow")
@Tag("policy")
class RelayDeathTest extends RelayContract {

    private static final String FAILED = "e6 failed 2";

    @Test
    void itEndsAsFailedAndNoOtherDoes() throws IOException {
        publishBacklog(12);

        for (int deaths = 0; diesOfIt(); deaths++) {
            assertThat(deaths).isLessThan(6);
        }

        awaitRest();
        assertThat(pending()).containsExactly(FAILED, "e10 waiting 0");
        assertThat(broker.ids()).containsOnly("e0", "e1", "e2", "e3", "e4", "e5", "e7", "e8", "e9", "e11");
        assertThat(db.rows("SELECT error FROM waybill_pending WHERE state = 'failed'"))
                .singleElement()
                .asString()
                .contains("process died");
    }

    @Test
    void aNodeThatOnlyLostItsConnectionTakesTheAttemptBack() throws IOException {
        publishBacklog(1);
        TcpProxy proxy = proxy();
        broker.answer = event -> {
            broker.confirmAll();
            proxy.refuse();
            proxy.restore();
            return MemoryBroker.DOWN;
        };
        start(node(through(proxy)).relay(relay()));

        broker.await(1);
        assertThat(broker.received).singleElement().matches(event -> event.attempt() == 1);
    }

    @Override
    Relay relay() {
        return super.relay().lanes(1).retry(new Retry(2, QUICK.firstDelay(), QUICK.maxDelay()));
    }

    private void publishBacklog(int count) {
        try (Waybill publisher = node().relay(relay()).publishOnly().start()) {
            publisher.inTransaction(tx -> tx.publishAll(events(count, 4)));
        }
    }

    private boolean diesOfIt() throws IOException {
        TcpProxy proxy = proxy();
        AtomicBoolean dead = new AtomicBoolean();
        broker.answer = event -> {
            if (event.id().equals("e6")) {
                proxy.refuse();
                dead.set(true);
            }
            return dead.get() ? MemoryBroker.DOWN : Receipt.CONFIRMED;
        };
        Waybill node = start(
                node(until(dead, through(proxy))).drainTimeout(Duration.ZERO).relay(relay()));
        Wait.until(() -> dead.get() || pending().contains(FAILED));
        if (dead.get()) {
            node.close();
            proxy.restore();
        }
        return dead.get();
    }

    /** The pool would keep a dead node waiting for seconds as it stops. */
    private static DataSource until(AtomicBoolean dead, DataSource pool) {
        return (DataSource) Proxy.newProxyInstance(
                RelayDeathTest.class.getClassLoader(), new Class<?>[] {DataSource.class}, (self, method, arguments) -> {
                    if (dead.get()) {
                        throw new SQLException("This node is dead.");
                    }
                    return method.invoke(pool, arguments);
                });
    }
}
