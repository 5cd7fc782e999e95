package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.internal.event.ForeignJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** CloudEvents in batched mode, where the body is a JSON array of structured events. */
final class Batched {

    /** A member can take two bytes and still become a row, with its own copy of the headers. */
    private static final int MAX_MEMBERS = 10_000;

    /** What a broker knows of the whole message, and so of each member that does not say otherwise. */
    private static final Set<String> SHARED = Set.of(Part.KEY.attribute, IncomingMessage.BROKER_TIME);

    private Batched() {}

    /** One message for each member of a batch. Any other message is its own only member. */
    static List<IncomingMessage> members(InboxSettings inbox, IncomingMessage given) {
        IncomingMessage message = HttpBinding.read(inbox, given);
        if (message.problem() != null || !Structured.mediaTypeOf(message).equals(Structured.BATCH)) {
            return List.of(message);
        }
        List<byte[]> bodies;
        try {
            bodies = ForeignJson.elements(message.body(), MAX_MEMBERS);
        } catch (IllegalArgumentException e) {
            return List.of(message.withProblem("The content type says that it is a batch. " + e.getMessage()));
        }
        Map<String, String> attributes = new LinkedHashMap<>(message.attributes());
        attributes.keySet().retainAll(SHARED);
        Map<String, String> headers = new LinkedHashMap<>(message.headers());
        // With the batch's id or version, every member after the first would be dropped.
        for (Part part : List.of(Part.ID, Part.VERSION)) {
            Locator field = inbox.fields().get(part);
            if (field != null && field.kind() == Locator.Kind.HEADER) {
                headers.keySet().removeIf(field.text()::equalsIgnoreCase);
            }
        }
        // What is no CloudEvent keeps the batch's id, and so is refused as data under the wrong label.
        boolean hasId = message.attributes().containsKey(Part.ID.attribute);
        return bodies.stream()
                .map(body -> IncomingMessage.of(
                        hasId && lacksSpecVersion(body) ? message.attributes() : attributes,
                        headers,
                        Structured.JSON,
                        body))
                .toList();
    }

    private static boolean lacksSpecVersion(byte[] member) {
        try {
            return !ForeignJson.members(member).containsKey("specversion");
        } catch (IllegalArgumentException refusedAnyway) {
            return false;
        }
    }

    /** What needs a person counts most, and a batch is a duplicate only if all of it is. */
    static Outcome outcome(List<Outcome> members) {
        if (members.contains(Outcome.SET_ASIDE)) {
            return Outcome.SET_ASIDE;
        }
        if (members.isEmpty() || members.contains(Outcome.STORED)) {
            return Outcome.STORED;
        }
        return members.contains(Outcome.STALE) ? Outcome.STALE : Outcome.DUPLICATE;
    }
}
