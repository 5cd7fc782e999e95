package dev.waybill.dashboard.internal.access;

import dev.waybill.dashboard.internal.http.Refusal;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Allows each address ten wrong passwords a minute. Sessions that exist are not affected. */
final class Guesses {
    private static final int MOST_WRONG = 10;
    private static final int MOST_ADDRESSES = 10_000;

    private final InstantSource clock;
    private final Map<String, Integer> wrong = new HashMap<>();
    private long since;

    Guesses(InstantSource clock) {
        this.clock = clock;
    }

    synchronized boolean attempt(String address, BooleanSupplier isRight) {
        if (wrong.isEmpty() || Math.abs(clock.millis() - since) >= 60_000) {
            wrong.clear();
            since = clock.millis();
        }
        if (wrong.getOrDefault(address, 0) >= MOST_WRONG || wrong.size() >= MOST_ADDRESSES) {
            throw new Refusal(429, "Too many wrong passwords", "There were too many wrong passwords. Wait a minute.");
        }
        boolean right = isRight.getAsBoolean();
        if (!right) {
            wrong.merge(address, 1, Integer::sum);
        }
        return right;
    }
}
