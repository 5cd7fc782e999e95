package dev.waybill.dashboard.internal.views;

import dev.waybill.Operations.Action;
import java.util.List;

/** Who did what, newest first. */
public record Activity(List<Action> actions, long next) {
    public static Activity read(Visit visit) {
        long after = visit.params().number("after").orElse(Long.MAX_VALUE);
        Paged<Action> page = Paged.read(
                visit, limit -> visit.ofTheDatabase(operations -> operations.actions(after, limit)), Action::id);
        return new Activity(page.items(), page.next());
    }
}
