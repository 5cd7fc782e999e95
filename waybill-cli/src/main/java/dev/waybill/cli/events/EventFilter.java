package dev.waybill.cli.events;

import dev.waybill.EventSearch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose events by what they are. */
final class EventFilter {

    @Option(
            names = "--type",
            paramLabel = "PATTERN",
            description = "Only this type. A part may be *, as in 'invoice.*'.")
    private @Nullable String type;

    @Option(names = "--key", paramLabel = "KEY", description = "Only this key.")
    private @Nullable String key;

    boolean isEmpty() {
        return type == null && key == null;
    }

    EventSearch search() {
        EventSearch search = key == null ? EventSearch.all() : EventSearch.all().withKey(key);
        return type == null ? search : search.ofType(type);
    }
}
