package dev.waybill.internal.recurring;

import dev.waybill.NewEvent;
import dev.waybill.Occurrence;
import dev.waybill.Schedule;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.store.RecurringStore.Definition;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A schedule as this node has it. */
public record Recurrence(
        String name,
        Timetable timetable,
        String type,
        @Nullable String key,
        Schedule.CatchUp catchUp) implements ManualDelivery.Recurring {

    @Override
    public Occurrence after(Instant time, @Nullable Instant previous) {
        Instant next = timetable.after(time);
        return new Occurrence(name, next, timetable.dateOf(next), previous, false);
    }

    /** Its JSON is written here, so that it does not depend on the application's codec. */
    @Override
    public NewEvent event(Occurrence occurrence) {
        Instant previous = occurrence.previous();
        String json = "{\"schedule\":%s,\"time\":\"%s\",\"date\":\"%s\",\"previous\":%s,\"manual\":%s}"
                .formatted(
                        Json.quote(name),
                        occurrence.time(),
                        occurrence.date(),
                        previous == null ? "null" : Json.quote(previous.toString()),
                        occurrence.manual());
        NewEvent event = NewEvent.json(type, json)
                .withId(name + "@" + occurrence.time() + (occurrence.manual() ? "-manual" : ""))
                .withTime(occurrence.time())
                .withoutTenant();
        return key == null ? event : event.withKey(key);
    }

    Definition definition() {
        return new Definition(timetable.cron(), timetable.zone().getId(), type, catchUp);
    }
}
