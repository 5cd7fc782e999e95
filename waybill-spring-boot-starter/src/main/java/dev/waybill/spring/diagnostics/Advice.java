package dev.waybill.spring.diagnostics;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/**
 * A refusal in two parts, in the words of an application that has properties and annotations instead of a builder.
 *
 * @param remedy null if the message has no such part
 */
record Advice(String problem, @Nullable String remedy) {

    private static final Pattern REMEDY = Pattern.compile(
            "(?<=[.?])\\s+(?=(?:Add|Annotate|Change|Choose|Declare|Define"
                    + "|Give|Grant|Lower|Make|Mark|Move|Name|Put|Raise|Remove|Rename|Run|Set|Take|Upgrade|Use|Waybill needs) )");
    private static final Pattern HISTORY = Pattern.compile("Set startFrom to .* Listener\\.named\\(\"(.*?)\"\\).*");
    private static final Pattern SETTING = Pattern.compile("\\b(maxConnections|maxPayloadBytes|pollInterval)\\b");

    static Advice in(String message) {
        String[] parts = REMEDY.split(inSpringWords(message), 2);
        return new Advice(parts[0], parts.length > 1 ? parts[1] : null);
    }

    private static String inSpringWords(String message) {
        String text =
                HISTORY.matcher(message).replaceFirst(choice -> Matcher.quoteReplacement(history(choice.group(1))));
        return SETTING.matcher(text)
                .replaceAll(name -> "waybill." + DataObjectPropertyName.toDashedForm(name.group()))
                .replace("enlarge the pool", "raise spring.datasource.hikari.maximum-pool-size")
                .replace("the setting schema", "waybill.schema")
                .replace("give the builder schemas(Schemas.builder().keyring(...).build())", "set waybill.keyring")
                .replace("Give it one with the builder's schemas()", "Add waybill-schema, and set waybill.keyring")
                .replace(
                        "Give it one, or mark the listener keepSealed()",
                        "Set waybill.keyring, or the listener's keepSealed")
                .replace(", or give one listener several types with Listener.named(name).on(...).on(...)", "")
                .replace(
                        "among your own migrations.",
                        "among your Flyway or Liquibase migrations. Waybill migrates by itself if its role may, and"
                                + " waybill.validate-only is off.");
    }

    private static String history(String name) {
        String key = name.matches("[\\w-]+") ? "." + name : "[" + name + "]";
        return "Choose where it starts: beginning, now, or a time such as 2026-01-31T09:00:00Z. Set that as startFrom in"
                + " the listener's annotation or, for a relay, as waybill.subscriptions" + key + ".start-from."
                + " If it was only renamed, set formerly to the old name instead.";
    }
}
