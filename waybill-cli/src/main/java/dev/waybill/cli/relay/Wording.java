package dev.waybill.cli.relay;

import java.util.Locale;
import java.util.regex.Pattern;

/** The library advises in Java. This says the same in the file's words. */
final class Wording {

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
                .replaceAll("\\b([Tt]he|new) listener", "$1 subscription");
        return JAVA_NAME
                .matcher(text)
                .replaceAll(name -> name.group(1).replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT));
    }
}
