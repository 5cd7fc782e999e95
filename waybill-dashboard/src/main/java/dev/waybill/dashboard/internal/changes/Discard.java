package dev.waybill.dashboard.internal.changes;

import dev.waybill.SetAside;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.List;
import java.util.Set;

/** Deleting a message that was set aside. */
public final class Discard extends Change {
    @Override
    public Set<String> parameters() {
        return Set.of("id", "reason");
    }

    @Override
    public Preview preview(Visit visit) {
        SetAside message = visit.setAside(visit.params().requiredNumber("id"));
        return Preview.ofMessage(
                visit,
                message,
                "discard",
                "Discard",
                Preview.Asks.A_REASON,
                List.of(
                        "It is deleted, and its sender will not send it again. "
                                + (message.sealed()
                                        ? Formats.sealed(message.id())
                                        : "Download its body first if you may need it."),
                        "The messages that wait behind it go on.",
                        "Your name and reason go on record."));
    }

    @Override
    Done make(Visit visit) {
        long id = visit.params().requiredNumber("id");
        boolean deleted = visit.operations().discard(id, visit.params().textOrEmpty("reason"));
        return new Done(
                deleted ? 1 : 0,
                "Message " + id + (deleted ? " is discarded." : " was already gone."),
                Link.to("set-aside"));
    }
}
