package dev.waybill.dashboard.internal.views;

import dev.waybill.Operations;
import dev.waybill.SetAside;
import java.util.List;

/** The messages that inboxes could not take, oldest first. */
public record SetAsideList(List<SetAside> messages, long next) {
    public static SetAsideList read(Visit visit) {
        Operations operations = visit.operations();
        long after = visit.params().number("after").orElse(0L);
        String inbox = visit.params().textOrEmpty("inbox");
        Paged<SetAside> page = Paged.read(
                visit,
                limit -> inbox.isEmpty() ? operations.setAside(after, limit) : operations.setAside(inbox, after, limit),
                SetAside::id);
        return new SetAsideList(page.items(), page.next());
    }
}
