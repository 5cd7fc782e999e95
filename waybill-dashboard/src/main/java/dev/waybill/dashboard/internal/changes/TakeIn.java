package dev.waybill.dashboard.internal.changes;

import dev.waybill.Intake;
import dev.waybill.SetAside;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Offering a message that was set aside to its inbox again. */
public final class TakeIn extends Change {
    @Override
    public Set<String> parameters() {
        return Set.of("id");
    }

    @Override
    public Preview preview(Visit visit) {
        SetAside message = visit.setAside(visit.params().requiredNumber("id"));
        Preview question = Preview.ofMessage(
                visit,
                message,
                "take-in",
                "Take in",
                Preview.Asks.A_CLICK,
                List.of(
                        "Its inbox reads it again, whatever its age. If it was set aside as too old, make sure that it"
                                + " was not applied back then. If its id is another event's, it gets one of its own.",
                        "The messages that wait behind it go on."));
        return visit.operations()
                .whyNotTakeIn(message.id())
                .map(why -> new Preview(
                        "Message " + message.id() + " cannot be taken in here", 0, List.of(why), question.form()))
                .orElse(question);
    }

    @Override
    Done make(Visit visit) {
        long id = visit.params().requiredNumber("id");
        Optional<Intake.Outcome> outcome = visit.operations().takeIn(id);
        String result = outcome.map(TakeIn::describe).orElse("was already gone");
        return new Done(outcome.isPresent() ? 1 : 0, "Message " + id + " " + result + ".", Link.to("set-aside"));
    }

    private static String describe(Intake.Outcome outcome) {
        return switch (outcome) {
            case STORED -> "is now an event";
            case DUPLICATE -> "had come before, and was dropped";
            case STALE -> "was stale, and was dropped";
            case SET_ASIDE -> "is still set aside";
        };
    }
}
