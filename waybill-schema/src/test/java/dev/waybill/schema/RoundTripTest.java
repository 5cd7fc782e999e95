package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Generated schemas and documents, from a publish to a listener and a relay. */
class RoundTripTest {

    private static final int CASES = 200;

    @Test
    void exactlyTheMarkedValuesAreSealedAndEveryByteComesBack() {
        List<Generated> cases = IntStream.range(0, CASES)
                .mapToObj(seed -> Generated.from(new Random(seed * 7919L)))
                .toList();
        Keyring keyring = Keyring.generate();
        Schemas.Builder schemas = Schemas.builder().keyring(keyring);
        IntStream.range(0, CASES)
                .forEach(seed -> schemas.schema("case." + seed, cases.get(seed).schema()));
        Map<String, String> received = new ConcurrentHashMap<>();
        Collector broker = new Collector();

        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Waybill node = Waybill.builder(db.pool(6))
                        .schemas(schemas.build())
                        .listener(
                                "reader",
                                "*",
                                (event, tx) -> received.put(event.type(), new String(event.payload(), UTF_8)))
                        .relay(broker.relay())
                        .retry(Retry.attempts(1))
                        .start()) {
            node.inTransaction(tx -> IntStream.range(0, CASES)
                    .forEach(seed -> tx.publish(
                            NewEvent.json("case." + seed, cases.get(seed).document()))));
            Wait.until(() -> received.size()
                            + broker.events.size()
                            + node.operations()
                                    .failed(Failures.all().limit(1000))
                                    .size()
                    == 2 * CASES);
            assertThat(node.operations().failed(Failures.all()))
                    .extracting(FailedEvent::error)
                    .isEmpty();
        }

        String envelope = "\\$sealed:1:" + KeyringTest.newest(keyring, Keyring.Use.SEALING) + ":[\\w-]+";
        assertThat(cases).filteredOn(each -> each.template().contains("?")).hasSizeGreaterThan(CASES / 2);
        for (Event<byte[]> event : broker.events) {
            Generated generated = cases.get(Integer.parseInt(event.type().substring("case.".length())));
            assertThat(new String(event.payload(), UTF_8).replaceAll(envelope, "?"))
                    .as(event.type())
                    .isEqualTo(generated.template());
            assertThat(received.get(event.type())).as(event.type()).isEqualTo(generated.document());
        }
    }
}
