package dev.waybill.examples.ledger;

import dev.waybill.ExternalListener;
import java.net.URI;
import java.time.Duration;

/** Mails reset links. After an unknown outcome it sends again, which is the default: a second mail beats none. */
public final class ResetMail {

    public static final String LISTENER = "reset-mail";

    private static final String TEXT = """
            To choose a new password, open this link within %d minutes of asking for it:

            %s?token=%s

            If you did not ask, ignore this mail.
            """;

    private ResetMail() {}

    /** The page has no query, and comes from configuration: a request's Host header could point the link anywhere. */
    public static ExternalListener listener(PasswordResets resets, Smtp smtp, URI page) {
        return ExternalListener.named(LISTENER)
                .expireAfter(PasswordResets.VALID_FOR)
                .timeout(Duration.ofMinutes(1))
                .on(PasswordResetRequested.class, event -> {
                    PasswordResetRequested request = event.payload();
                    String token = resets.token(request.requestId());
                    String text = TEXT.formatted(PasswordResets.VALID_FOR.toMinutes(), page, token);
                    smtp.send(event.idempotencyKey(), request.email(), "Reset your password", text);
                });
    }
}
