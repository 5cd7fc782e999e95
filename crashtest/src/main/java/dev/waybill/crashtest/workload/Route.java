package dev.waybill.crashtest.workload;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** A type of event, and the consumers that are owed it. The first six share the bulk of the events by these shares. */
public enum Route {
    PLAIN(70, "batch"),
    RELAYED(15, "batch", "billing"),
    SEALED(5, "batch", "billing"),
    GROUPED(6, "batch", "grouped"),
    EXTERNAL(3, "batch", "external"),
    SINGLE(1, "batch", "single"),
    HOT(0, "batch", "billing", "grouped", "external", "single"),
    POISON(0, "single");

    /** The key of the events that halt the JVM. */
    public static final String POISON_KEY = "poison";

    private final int percent;
    private final String consumers;

    Route(int percent, String... consumers) {
        this.percent = percent;
        this.consumers = String.join(",", consumers);
    }

    static Route draw(Random random) {
        int left = random.nextInt(100);
        for (Route route : values()) {
            left -= route.percent;
            if (left < 0) {
                return route;
            }
        }
        throw new AssertionError("The shares do not add up to 100.");
    }

    static List<String> typesOf(String consumer) {
        return Stream.of(values())
                .filter(route -> route.consumers.contains(consumer))
                .map(Route::type)
                .toList();
    }

    public String type() {
        return this == POISON ? "poison.entry" : "entry." + name().toLowerCase(Locale.ROOT);
    }

    boolean isSealed() {
        return this == SEALED || this == HOT;
    }

    static boolean isSealed(String type) {
        return Stream.of(values())
                .anyMatch(route -> route.isSealed() && route.type().equals(type));
    }

    String owedTo(boolean billing) {
        return billing ? consumers : consumers.replace(",billing", "");
    }
}
