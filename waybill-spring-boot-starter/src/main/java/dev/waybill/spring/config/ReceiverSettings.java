package dev.waybill.spring.config;

import dev.waybill.webhook.WebhookVerifier;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Makes the verifier of an inbox's {@code webhook} section. */
final class ReceiverSettings {

    private static final Pattern PATH = Pattern.compile("(/[\\w~-][\\w.~-]*)+");

    private ReceiverSettings() {}

    /** Empty after a mistake. */
    static Optional<WebhookVerifier> verifier(Place place, InboxProperties.Receiver receiver) {
        place.require("path", "secret");
        if (!place.has("sender")) {
            place.in("sender").wrong("Say who signs: waybill for another Waybill, or standard for any other sender.");
        }
        boolean hasPath = place.in("path").use(receiver.path(), path -> {
            if (!PATH.matcher(path).matches()) {
                throw new IllegalArgumentException("Give a plain path, such as /hooks/payments.");
            }
        });
        return place.in("secret")
                .make(receiver.secret().isEmpty() ? null : receiver, ReceiverSettings::withSecrets)
                .map(verifier -> place.in("tolerance")
                        .make(receiver.tolerance(), verifier::withTolerance)
                        .orElse(verifier))
                .filter(verifier -> hasPath);
    }

    private static WebhookVerifier withSecrets(InboxProperties.Receiver receiver) {
        List<String> secrets = receiver.secret();
        WebhookVerifier verifier = receiver.sender() == InboxProperties.Sender.STANDARD
                ? WebhookVerifier.standard(secrets.get(0))
                : WebhookVerifier.waybill(secrets.get(0));
        for (String secret : secrets.subList(1, secrets.size())) {
            verifier = verifier.withSecret(secret);
        }
        return verifier;
    }
}
