package dev.waybill.crashtest.workload;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A type of event, and the consumers that are owed it. */
public enum Route {
    PLAIN("batch"),
    RELAYED("batch", "billing"),
    SEALED("batch", "billing"),
    GROUPED("batch", "grouped"),
    EXTERNAL("batch", "external"),
    SINGLE("batch", "single", "capped"),
    HOT("batch", "billing", "grouped", "external", "single", "capped"),
    SINGLE_ONLY("single", "capped"),
    POISON("single");

    /** The key of the events that halt the JVM. */
    public static final String POISON_KEY = "poison";

    private final String consumers;

    Route(String... consumers) {
        this.consumers = String.join(",", consumers);
    }

    static List<String> typesOf(String consumer) {
        return Stream.of(values())
                .filter(route -> route.consumers.contains(consumer))
                .map(Route::type)
                .toList();
    }

    /** The batch listener wants {@code entry.*}. */
    public String type() {
        String name = name().toLowerCase(Locale.ROOT);
        return consumers.contains("batch") ? "entry." + name : name + ".entry";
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
