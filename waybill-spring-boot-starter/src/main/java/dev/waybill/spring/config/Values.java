package dev.waybill.spring.config;

import dev.waybill.settings.Input;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.BoundPropertiesTrackingBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Reads single values and lists. No message of its own or of Spring's that holds a value gets out. */
final class Values {

    private static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\\\)\\$\\{([A-Za-z_][\\w.-]*)(}|:-[^0-9])");
    private static final Pattern BETWEEN_UNITS = Pattern.compile("(?<=[a-z]) ?(?=[0-9])");

    private final Environment environment;
    private final Sources sources;
    private final Binder binder;

    Values(Environment environment, Sources sources) {
        this.environment = environment;
        this.sources = sources;
        this.binder = Binder.get(environment);
    }

    @Nullable
    Object single(PropertyPlace place, Class<?> type) {
        if (sources.find(place.name())
                .filter(property -> resolves(place, property))
                .isEmpty()) {
            return null;
        }
        try {
            String text = binder.bind(place.name(), Bindable.of(String.class)).orElse("");
            if (text.isEmpty() && type != String.class) {
                return null;
            }
            place.markGiven();
            if (type == String.class) {
                return text;
            }
            return type == Duration.class
                    ? duration(text.strip())
                    : ApplicationConversionService.getSharedInstance().convert(text, type);
        } catch (BindException | ConversionException | IllegalArgumentException | ArithmeticException quotesTheValue) {
            place.markGiven();
            place.wrong(Input.expectation(type));
            return null;
        }
    }

    /** Without empty items, so that {@code ${NEXT_SECRET:}} can keep a place. */
    List<String> list(PropertyPlace place) {
        Set<ConfigurationProperty> read = new LinkedHashSet<>();
        List<String> items;
        try {
            items = binder
                    .bind(
                            place.name(),
                            Bindable.listOf(String.class),
                            new BoundPropertiesTrackingBindHandler(read::add))
                    .orElse(List.of())
                    .stream()
                    .filter(item -> !item.isEmpty())
                    .toList();
        } catch (BindException quotesTheValue) {
            place.markGiven();
            place.wrong("Give a value, or a list that is numbered from 0 without gaps.");
            return List.of();
        }
        if (!items.isEmpty()) {
            place.markGiven();
        }
        return read.stream().allMatch(property -> resolves(place.at(property.getName()), property)) ? items : List.of();
    }

    /** Spring leaves a placeholder that it cannot resolve in the text, where it would become somebody's password. */
    private boolean resolves(PropertyPlace place, ConfigurationProperty property) {
        if (property.getSource() != null
                && property.getSource().getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
            return true;
        }
        Matcher placeholder = PLACEHOLDER.matcher(property.getValue().toString());
        while (placeholder.find()) {
            String name = placeholder.group(1);
            boolean plain = placeholder.group(2).equals("}");
            if (!plain || !environment.containsProperty(name)) {
                place.markGiven();
                place.wrong(
                        plain
                                ? "No property or environment variable " + name + " is set."
                                : "Spring writes a default as ${" + name + ":default}, without the dash.");
                return false;
            }
        }
        return true;
    }

    /** Spring's forms, and the relay's {@code 1h30m}. Not a bare number, which Spring would take for milliseconds. */
    private static Duration duration(String text) {
        if (text.matches("[+-]?0*[1-9][0-9]*")) {
            throw new IllegalArgumentException();
        }
        return (text.matches("[pP].*") ? Stream.of(text) : BETWEEN_UNITS.splitAsStream(text))
                .map(DurationStyle::detectAndParse)
                .reduce(Duration.ZERO, Duration::plus);
    }
}
