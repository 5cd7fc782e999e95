package dev.waybill.webhook;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What became of an incoming request.
 *
 * @param status the HTTP status to answer
 * @param reason a sentence that is safe to log and to send back
 * @param message the message if the request is genuine, or null
 */
public record Verdict(int status, String reason, @Nullable IncomingMessage message) {

    /**
     * Hands a genuine request's message to an inbox. The status is then 200 once that has committed, also for a repeat
     * and for a message that was set aside, and 503 if the database fails. A refusal is returned as it is.
     */
    public Verdict storeIn(Intake intake) {
        if (message == null) {
            return this;
        }
        try {
            String outcome = switch (intake.accept(message)) {
                case STORED -> "Stored.";
                case DUPLICATE -> "It came before.";
                case STALE -> "A later version came before.";
                case SET_ASIDE -> "It could not be read, and is kept for a person.";
            };
            return new Verdict(200, outcome, message);
        } catch (WaybillException e) {
            LoggerFactory.getLogger(WebhookVerifier.class)
                    .warn("A webhook could not be stored, and is answered with 503. {}", e.getMessage());
            return new Verdict(503, "It could not be stored. Send it again.", message);
        }
    }

    static Verdict genuine(IncomingMessage message) {
        return new Verdict(200, "It is genuine.", message);
    }

    static Verdict mismatch(String signatureHeader) {
        return refused(401, signatureHeader + " does not match.");
    }

    static Verdict refused(int status, String reason) {
        return new Verdict(status, reason, null);
    }
}
