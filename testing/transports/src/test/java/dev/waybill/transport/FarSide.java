package dev.waybill.transport;

import dev.waybill.NewEvent;
import dev.waybill.Subscriber;
import dev.waybill.spi.Source;
import io.cloudevents.CloudEvent;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * One test's own queue, topic or endpoint: what {@link TransportContract} needs from a transport. A test reads it either
 * through {@link #arrivals} or through {@link #source}, never both.
 */
public interface FarSide extends AutoCloseable {

    /** A new relay or webhook that sends here. The contract sets its retries and its timeout. */
    Subscriber<?> sender(String name, String types);

    /** A new source that reads from here, going on from what earlier ones acknowledged. */
    Source source();

    /** All that was accepted so far, in order per key and with any repeats, read without Waybill's code. */
    List<Arrival> arrivals() throws Exception;

    /** Sends a message that is no CloudEvent, without Waybill's code. It is called after a source has started. */
    void sendPlain(Map<String, String> headers, byte[] body) throws Exception;

    /** An event of this type, up to 4 MiB, that is refused every time. The contract gives it an id and a key. */
    NewEvent unacceptable(String type);

    /** Makes it unreachable for senders and sources. */
    void goDown() throws Exception;

    void comeBack() throws Exception;

    /** A sender with a secret that is not accepted here. */
    Stranger stranger(String name, String types);

    @Override
    void close() throws IOException;

    /**
     * A message on the far side.
     *
     * @param event as the CloudEvents SDK reads it
     * @param headers the transport's headers, as text
     */
    record Arrival(CloudEvent event, Map<String, String> headers) {}

    /**
     * A sender that is turned away.
     *
     * @param holders every object that was given the secret, for their {@code toString}
     */
    record Stranger(Subscriber<?> sender, String secret, List<Object> holders) {}
}
