package dev.waybill.bench.relay;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A broker to measure relays against. */
public interface Broker {

    String name();

    /** Makes a queue or a topic for one run. */
    Target create(String name) throws Exception;

    /** Closing it deletes it. */
    interface Target extends AutoCloseable {

        Destination destination();

        /** Connects with the broker's own client, sends what a relay would, and returns once all are confirmed. */
        void send(int count, IntFunction<Event<byte[]>> events) throws Exception;

        /** Passes on the body of every message that it holds, each key's in the order of their arrival. */
        void read(Consumer<byte[]> bodies) throws Exception;

        @Override
        void close();
    }
}
