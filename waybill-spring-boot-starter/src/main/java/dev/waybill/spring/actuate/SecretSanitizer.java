package dev.waybill.spring.actuate;

import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;

/** Hides Waybill's secrets in {@code /actuator/env}, even where the application has that endpoint show values. */
final class SecretSanitizer implements SanitizingFunction {

    /** On a name's letters alone, so that it holds for variables too. A URL may have a login or a token in it. */
    private static final Pattern SECRET = Pattern.compile(
            "waybill(.*(password|secret|token|keyring|url|uri)|.*webhookheaders.*|.*kafkaproperties(sasl|ssl).*)");

    @Override
    public SanitizableData apply(SanitizableData data) {
        String letters = data.getKey().toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        return SECRET.matcher(letters).matches() ? data.withSanitizedValue() : data;
    }
}
