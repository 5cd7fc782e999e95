package dev.waybill.internal.operations;

import dev.waybill.Schedules;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.RecurringStore;
import dev.waybill.internal.store.RecurringStore.Row;
import java.sql.Connection;
import java.sql.SQLException;

/** Changing schedules. It only leaves word in their rows, and so needs neither a node nor the cron library. */
record ScheduleWork(Desk desk, RecurringStore rows) implements Schedules {

    @Override
    public boolean pause(String name) {
        return desk.change(connection -> setPaused(connection, lock(connection, name), true));
    }

    @Override
    public boolean resume(String name) {
        return desk.change(connection -> setPaused(connection, lock(connection, name), false));
    }

    @Override
    public boolean resumeSkipping(String name, String reason) {
        Names.reason(reason);
        return desk.change(connection -> {
            Row row = lock(connection, name);
            if (row.next().isAfter(row.now())) {
                return setPaused(connection, row, false);
            }
            rows.setPaused(connection, name, false);
            rows.skipUntil(connection, name, row.now());
            return record(connection, "resume schedule", name, "skipping what was due from " + row.next(), reason);
        });
    }

    @Override
    public boolean fire(String name) {
        return desk.change(connection -> {
            Row row = lock(connection, name);
            if (row.requested() != null) {
                return false;
            }
            rows.request(connection, name, row.now());
            return record(connection, "fire schedule", name, "as of " + row.now(), "");
        });
    }

    @Override
    public void remove(String name) {
        desk.change(connection -> {
            Row row = lock(connection, name);
            if (!row.unattended()) {
                throw new IllegalStateException("A node has served the schedule " + name + " in the last "
                        + Text.of(RecurringStore.UNATTENDED_AFTER) + ", and would add it again. Take it out of every"
                        + " node first. Until then you can pause it.");
            }
            rows.remove(connection, name);
            return record(connection, "remove schedule", name, "unpublished from " + row.next(), "");
        });
    }

    private boolean setPaused(Connection connection, Row row, boolean paused) throws SQLException {
        if (row.paused() == paused) {
            return false;
        }
        rows.setPaused(connection, row.name(), paused);
        return record(connection, paused ? "pause schedule" : "resume schedule", row.name(), "", "");
    }

    private Row lock(Connection connection, String name) throws SQLException {
        Row row = rows.lock(connection, Names.label("schedule name", name)).orElse(null);
        if (row == null) {
            throw new IllegalArgumentException("There is no schedule named " + Text.quote(name) + ". There are: "
                    + rows.all(connection).stream().map(Row::name).limit(20).toList());
        }
        return row;
    }

    private boolean record(Connection connection, String action, String name, String detail, String reason)
            throws SQLException {
        desk.store().actions().add(connection, desk.actor(), action, name, detail, reason);
        return true;
    }
}
