package dev.waybill.settings;

import dev.waybill.webhook.WebhookVerifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path at which the application takes signed requests.
 *
 * @param path Where to take requests, such as /hooks/payments.
 * @param secret The sender's secret, which begins with whsec_. To rotate, list the old and the new.
 * @param sender Who signs: another Waybill, or any other sender of Standard Webhooks.
 * @param tolerance How far a request's timestamp may be off. Default: 5m.
 */
public record ReceiverSettings(
        @Nullable String path,
        List<String> secret,
        @Nullable Sender sender,
        @Nullable Duration tolerance) {

    private static final Pattern PATH = Pattern.compile("(/[\\w~-][\\w.~-]*)+");

    public enum Sender {
        WAYBILL,
        STANDARD
    }

    /** Empty only after a mistake. */
    public Optional<WebhookVerifier> verifier(Place place) {
        place.require("path", "secret");
        if (!place.has("sender")) {
            place.in("sender").wrong("Say who signs: waybill for another Waybill, or standard for any other sender.");
        }
        boolean hasPath = place.in("path").use(path, it -> {
            if (!PATH.matcher(it).matches()) {
                throw new IllegalArgumentException("Give a plain path, such as /hooks/payments.");
            }
        });
        return place.in("secret")
                .make(secret.isEmpty() ? null : secret, this::withSecrets)
                .map(verifier -> place.in("tolerance").change(verifier, tolerance, WebhookVerifier::withTolerance))
                .filter(verifier -> hasPath);
    }

    private WebhookVerifier withSecrets(List<String> secrets) {
        WebhookVerifier verifier = sender == Sender.STANDARD
                ? WebhookVerifier.standard(secrets.get(0))
                : WebhookVerifier.waybill(secrets.get(0));
        for (String next : secrets.subList(1, secrets.size())) {
            verifier = verifier.withSecret(next);
        }
        return verifier;
    }
}
