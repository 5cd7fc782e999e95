package dev.waybill.settings;

import dev.waybill.Schedule;
import dev.waybill.WaybillBuilder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A schedule of recurring events.
 *
 * @param cron When it is due: six fields, seconds first, such as 0 0 2 * * *.
 * @param zone Time zone whose clocks those times are on, such as Europe/Berlin or UTC.
 * @param type Type of its events.
 * @param key Key of its events, so that each waits for the one before. Default: none.
 * @param catchUp Which missed occurrences are published: all, latest or none. Default: all.
 */
public record ScheduleSettings(
        @Nullable String cron,
        @Nullable String zone,
        @Nullable String type,
        @Nullable String key,
        Schedule.@Nullable CatchUp catchUp) {

    void applyTo(WaybillBuilder builder, String name, Place place) {
        place.require("cron", "zone", "type");
        Optional<ZoneId> clocks = place.in("zone").make(zone, ScheduleSettings::zoneOf);
        place.make(name, Schedule::named).ifPresent(schedule -> {
            boolean timed = place.in("cron").use(cron, it -> schedule.cron(it, clocks.orElse(ZoneOffset.UTC)));
            boolean typed = place.in("type").use(type, schedule::type);
            place.in("key").use(key, schedule::key);
            place.in("catch-up").use(catchUp, schedule::catchUp);
            if (timed && typed && clocks.isPresent()) {
                builder.schedule(schedule);
            }
        });
    }

    private static ZoneId zoneOf(String id) {
        try {
            return ZoneId.of(id.strip());
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("There is no such time zone. Give one like Europe/Berlin or UTC.");
        }
    }
}
