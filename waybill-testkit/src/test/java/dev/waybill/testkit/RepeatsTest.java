package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.spi.Receipt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RepeatsTest extends OnEachDatabase {

    @Test
    void aTransactionalListenerRunsTwiceAndCommitsOnce() {
        start(builder()
                .retry(Retry.attempts(1))
                .listener("single", Placed.class, (event, tx) -> {
                    apply(tx, "single " + event.key() + event.attempt());
                    tx.publish(new Noted(event.key()));
                })
                .listener(Listener.named("grouped")
                        .grouped()
                        .on(Placed.class, (event, tx) -> apply(tx, "grouped " + event.key())))
                .batchListener("batch", Placed.class, (events, tx) -> {
                    for (Event<Placed> event : events) {
                        apply(tx, "batch " + event.key());
                    }
                }));
        publish(new Placed("A", 1), new Placed("B", 1), new Placed("C", 1));

        kit.repeatDeliveries().deliver();

        assertThat(effects()).hasSize(9).doesNotHaveDuplicates().contains("single C1", "grouped C", "batch C");
        List<String> twice = new ArrayList<>(effects());
        twice.addAll(effects());
        assertThat(calls).containsExactlyInAnyOrderElementsOf(twice);
        assertThat(kit.published(Noted.class)).hasSize(3);
    }

    @Test
    void whatGoesOutsideIsRepeatedAsItsPolicySays() {
        Set<String> keys = new HashSet<>();
        start(builder()
                .externalListener("plain", Placed.class, event -> {
                    keys.add(event.idempotencyKey());
                    calls.add("plain" + event.attempt());
                })
                .listener(ExternalListener.named("asks")
                        .askFirst(event -> calls.contains("asks"))
                        .on(Placed.class, event -> calls.add("asks")))
                .listener(ExternalListener.named("blind")
                        .askFirst(event -> false)
                        .on(Placed.class, event -> calls.add("blind")))
                .listener(
                        ExternalListener.named("parks").parkWhenUnsure().on(Placed.class, event -> calls.add("parks")))
                .relay(relay(event -> {
                    calls.add("broker");
                    return Receipt.CONFIRMED;
                })));
        publish(new Placed("A", 1));

        kit.repeatDeliveries().deliver();

        assertThat(calls).containsExactly("plain1", "plain2", "asks", "blind", "blind", "parks", "broker", "broker");
        assertThat(keys).hasSize(1);
    }

    @Test
    void aListenerThatCannotBearTheRepeatFailsTheTest() {
        Set<String> shipped = new HashSet<>();
        start(builder().externalListener("carrier", Placed.class, event -> {
            if (!shipped.add(event.key())) {
                throw new IllegalStateException("Already shipped.");
            }
        }));
        publish(new Placed("A", 1));

        assertThatThrownBy(() -> kit.repeatDeliveries().deliver())
                .hasMessageContainingAll("in carrier", "Already shipped.", "delivers each event twice");
    }
}
