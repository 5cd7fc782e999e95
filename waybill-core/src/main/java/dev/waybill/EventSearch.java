package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.TypePattern;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A search of the log, newest first. Each call narrows it. It is immutable: use what each call returns.
 *
 * <p>Its times are the events' own, as {@link EventSummary#time} shows them. An event that reached the log more than 50,000
 * events after the period is listed last. One that reached it that far <em>before</em> the period, because its publisher dated
 * it ahead, is found only with its id or key.
 */
public final class EventSearch {

    private @Nullable String id;
    private @Nullable String key;
    private @Nullable String type;
    private @Nullable Instant since;
    private @Nullable Instant before;
    private @Nullable Long after;
    private boolean oldestFirst;
    private boolean byArrival;
    private int limit = 100;

    private EventSearch() {}

    public static EventSearch all() {
        return new EventSearch();
    }

    /** Those with this id, from any source. */
    public EventSearch withId(String id) {
        return with(copy -> copy.id = Names.identifier("event id", id));
    }

    public EventSearch withKey(String key) {
        return with(copy -> copy.key = Names.identifier("key", key));
    }

    /** Those whose type matches the pattern. Types have no index, so a rare one can take many pages to reach. */
    public EventSearch ofType(String pattern) {
        return with(copy -> copy.type = TypePattern.parse(pattern).text());
    }

    /** Those from this time on. */
    public EventSearch since(Instant time) {
        return with(copy -> copy.since = Arguments.time("time", time));
    }

    public EventSearch before(Instant time) {
        return with(copy -> copy.before = Arguments.time("time", time));
    }

    /** Takes its times as those at which events reached the log, by which pruning and replays go. */
    public EventSearch byArrival() {
        return with(copy -> copy.byArrival = true);
    }

    public EventSearch oldestFirst() {
        return with(copy -> copy.oldestFirst = true);
    }

    /** Those that are listed after this position, in either order: the next page. */
    public EventSearch after(long position) {
        if (position < 0) {
            throw new IllegalArgumentException("The position is " + position + ". Give 0 or more.");
        }
        return with(copy -> copy.after = position);
    }

    /** The most on a page, up to 1,000. The default is 100. */
    public EventSearch limit(int events) {
        return with(copy -> copy.limit = between("limit", events, 1, 1000));
    }

    public @Nullable String id() {
        return id;
    }

    public @Nullable String key() {
        return key;
    }

    public @Nullable String type() {
        return type;
    }

    public @Nullable Instant since() {
        return since;
    }

    public @Nullable Instant before() {
        return before;
    }

    public @Nullable Long after() {
        return after;
    }

    public boolean isByArrival() {
        return byArrival;
    }

    public boolean isOldestFirst() {
        return oldestFirst;
    }

    public int limit() {
        return limit;
    }

    private EventSearch with(Consumer<EventSearch> change) {
        EventSearch copy = new EventSearch();
        copy.id = id;
        copy.key = key;
        copy.type = type;
        copy.since = since;
        copy.before = before;
        copy.after = after;
        copy.oldestFirst = oldestFirst;
        copy.byArrival = byArrival;
        copy.limit = limit;
        change.accept(copy);
        return copy;
    }
}
