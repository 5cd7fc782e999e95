package dev.waybill.webhook;

import dev.waybill.IncomingMessage;
import org.jspecify.annotations.Nullable;

/**
 * What became of an incoming request.
 *
 * @param status the HTTP status to answer
 * @param reason a sentence that is safe to log and to send back
 * @param message the message if the request is genuine, or null
 */
public record Verdict(int status, String reason, @Nullable IncomingMessage message) {

    static Verdict refused(int status, String reason) {
        return new Verdict(status, reason, null);
    }
}
