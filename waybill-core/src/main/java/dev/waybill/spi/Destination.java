package dev.waybill.spi;

import dev.waybill.Event;
import java.time.Duration;
import java.util.List;

/**
 * Where a {@link dev.waybill.Relay} sends events. It connects when it is first used, and again whenever it has to, so
 * that a broker that is down does not stop a node from starting.
 */
public interface Destination extends AutoCloseable {

    /**
     * Sends the events and waits for the far side's answers. No two events of one call share a tenant and a key, so
     * they may be pipelined in any order. Each lane makes one call at a time, and the lanes call concurrently.
     *
     * <p>An exception counts as {@link Receipt.Unconfirmed} for every event. So does a call that overruns, whose thread
     * is interrupted.
     *
     * @param events at least one; their payloads must not be changed
     * @param deadline how long from now the call may take
     * @return one receipt for each event, in the same order
     */
    List<Receipt> send(List<Event<byte[]>> events, Duration deadline);

    /** Tries the connection, and throws what is wrong with it. */
    void check() throws Exception;

    /** Called by the node as it closes. Relays may share a destination, and it is then closed once. */
    @Override
    void close();
}
