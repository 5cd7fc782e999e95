package dev.waybill.cli.relay;

import dev.waybill.cli.config.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** The library advises in Java. This says the same in the file's words. */
final class Wording {

    private static final Pattern ISO_DURATION =
            Pattern.compile("\\bPT(?=\\d)(\\d{1,12}H)?(\\d{1,2}M)?(\\d{1,2}(\\.\\d{1,9})?S)?\\b");
    private static final Pattern JAVA_NAME = Pattern.compile("\\b(pollInterval|drainTimeout|logRetention"
            + "|claimRetention|maxPayloadBytes|maxConnections|maxOutage|firstDelay|maxDelay|expireAfter"
            + "|includeIncoming|caCertificate|clientCertificate|trustStore|keyStore)\\b(\\(\\))?");

    private Wording() {}

    static String forFile(String message) {
        String text = message.replaceFirst(
                        "Choose with Listener\\.named.*",
                        "Set start-from to beginning, now or a time. If the subscription was only renamed, set formerly.")
                .replace("StartFrom.now()", "now")
                .replace("schema(...)", "the setting schema")
                .replace("login()", "login")
                .replace("what at() takes", "given as servers")
                .replace("; or only sslContext", "")
                .replace("listener", "subscription");
        text = ISO_DURATION.matcher(text).replaceAll(iso -> Durations.format(Duration.parse(iso.group())));
        return JAVA_NAME
                .matcher(text)
                .replaceAll(name -> name.group(1).replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT));
    }
}
