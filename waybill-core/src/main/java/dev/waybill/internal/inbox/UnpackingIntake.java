package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import java.util.ArrayList;
import java.util.List;

/** Hands on one message for each event, all in one call, and answers with one outcome for each message that came. */
record UnpackingIntake(InboxSettings inbox, Intake next) implements Intake {

    @Override
    public List<Outcome> accept(List<IncomingMessage> messages) {
        List<List<IncomingMessage>> unpacked = required("list of messages", messages).stream()
                .map(message -> Batched.members(inbox, required("message", message)))
                .toList();
        List<Outcome> ofMembers =
                next.accept(unpacked.stream().flatMap(List::stream).toList());
        List<Outcome> outcomes = new ArrayList<>();
        int from = 0;
        for (List<IncomingMessage> members : unpacked) {
            outcomes.add(Batched.outcome(ofMembers.subList(from, from + members.size())));
            from += members.size();
        }
        return List.copyOf(outcomes);
    }
}
