package dev.waybill.internal.inbox;

import dev.waybill.spi.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An inbox as this node was told to run it. */
public record InboxSettings(String name, @Nullable Source transport, boolean dropStale, Map<Part, Locator> fields) {

    public static void requireDistinctNames(List<InboxSettings> inboxes) {
        Set<String> seen = new HashSet<>();
        for (InboxSettings inbox : inboxes) {
            if (!seen.add(inbox.name())) {
                throw new IllegalArgumentException("Two inboxes use the name " + inbox.name() + ". Give each its own.");
            }
        }
    }

    /** The source of messages that name none. */
    String defaultSource() {
        return "/inbox/" + name;
    }
}
