package dev.waybill.modulith;

import dev.waybill.ExternalListener;
import dev.waybill.ServiceDown;
import dev.waybill.StartFrom;
import dev.waybill.WaybillBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** The external listener that hands one broker its stored messages. */
record Sender(Transport transport, Supplier<Optional<Broker>> broker) {

    /** Well within the listener's timeout, which would spend an attempt. The clients' own limits are minutes. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    void addTo(WaybillBuilder builder) {
        builder.codec(transport.sealedType, StoredMessage.CODEC)
                .listener(ExternalListener.named(transport.subscription)
                        .on(transport.type, byte[].class, event -> send(event.payload(), event.id()))
                        // As bytes, since a listener for a class with marks would need a keyring.
                        .on(transport.sealedType, byte[].class, event -> send(open(event.payload()), event.id()))
                        // Or whoever can reach an inbox could write to any topic.
                        .withoutIncoming()
                        .startFrom(StartFrom.beginning()));
    }

    private static byte[] open(byte[] sealed) throws IOException {
        return StoredMessage.CODEC.decode(sealed, SealedMessage.class).open();
    }

    private void send(byte[] json, String id) throws IOException {
        Broker target = broker.get()
                .orElseThrow(() -> new ServiceDown("This node has no template that Waybill can send through."));
        send(target, StoredMessage.read(json), id, PATIENCE);
    }

    static void send(Broker broker, StoredMessage message, String id, Duration patience) {
        try (Deadline deadline = new Deadline(patience)) {
            broker.send(message, id);
        } catch (Exception e) {
            throw broker.explain(e, message);
        }
    }
}
