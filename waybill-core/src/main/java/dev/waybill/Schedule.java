package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.recurring.Recurrence;
import dev.waybill.internal.recurring.Timetable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Publishes an {@link Occurrence} at each time that a cron expression names, by the database's clock, and exactly once however
 * many nodes have the schedule. It needs {@code com.cronutils:cron-utils} on the class path.
 */
public final class Schedule {

    /**
     * Which missed occurrences are published. One is missed if it is still unpublished a minute after its time, or when the next
     * is due. Either way it goes on record as an {@link Operations.Action}.
     */
    public enum CatchUp {
        /** Oldest first. */
        ALL,
        /** The others are skipped. */
        LATEST,
        /** The schedule goes on with the next that is in time. */
        NONE
    }

    private final String name;
    private @Nullable Timetable timetable;
    private @Nullable String type;
    private @Nullable String key;
    private CatchUp catchUp = CatchUp.ALL;

    private Schedule(String name) {
        if (!required("schedule name", name).matches("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,49}")) {
            throw new IllegalArgumentException(
                    "The schedule name " + Text.quote(name) + " is malformed."
                            + " Give up to 50 letters, digits, dots, dashes and underscores, beginning with a letter or a digit.");
        }
        this.name = name;
    }

    /** The name is its identity in the database, and begins the id of each of its events. */
    public static Schedule named(String name) {
        return new Schedule(name);
    }

    /** Six fields, seconds first: {@code 0 0 2 * * *} is every day at 02:00 on the zone's clocks. */
    public Schedule cron(String expression, ZoneId zone) {
        timetable = new Timetable(Names.label("cron expression", expression), required("zone", zone));
        return this;
    }

    /** The type of its events. */
    public Schedule type(String type) {
        this.type = Names.eventType(type);
        return this;
    }

    /** Gives its events a key, so that each waits for the one before, also for one that is FAILED. By default they have none. */
    public Schedule key(String key) {
        this.key = Names.identifier("key", key);
        return this;
    }

    /** The default is {@link CatchUp#ALL}. */
    public Schedule catchUp(CatchUp choice) {
        catchUp = required("catchUp", choice);
        return this;
    }

    Recurrence toRecurrence() {
        if (timetable == null || type == null) {
            throw new IllegalArgumentException("The schedule " + name + " needs a cron() and a type().");
        }
        return new Recurrence(name, timetable, type, key, catchUp);
    }
}
