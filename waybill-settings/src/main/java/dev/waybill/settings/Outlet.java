package dev.waybill.settings;

import dev.waybill.Subscriber;
import dev.waybill.spi.Destination;

/**
 * A subscription, and a way to try its far side.
 *
 * @param place the broker or the endpoint, without credentials
 */
public record Outlet(Subscriber<?> subscriber, String place, Trial trial) {

    public interface Trial {
        /** Throws what is wrong. The subscription cannot be used afterwards. */
        void run() throws Exception;
    }

    static Outlet to(Destination destination, Subscriber<?> relay) {
        return new Outlet(relay, destination.toString(), () -> {
            try (destination) {
                destination.check();
            }
        });
    }
}
