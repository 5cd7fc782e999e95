package dev.waybill.spi;

import static dev.waybill.internal.check.Arguments.required;
import static dev.waybill.internal.check.Text.quote;

import dev.waybill.Event;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The name of a topic, an exchange or a routing key, made from an event: {@code orders.{module}.{type}}. The
 * placeholders are {@code {type}}, {@code {module}}, {@code {key}}, {@code {source}}, {@code {id}} and {@code
 * {header:NAME}}. Values go in as they are.
 */
public final class NameTemplate {

    private static final String HEADER = "header:";
    private static final List<String> NAMES = List.of("type", "module", "key", "source", "id", "header:NAME");

    private final String text;
    private final List<Function<Event<?>, String>> parts = new ArrayList<>();

    private NameTemplate(String text) {
        this.text = text;
    }

    /** Throws {@link IllegalArgumentException} for an unknown placeholder or a stray brace. */
    public static NameTemplate parse(String text) {
        NameTemplate template = new NameTemplate(required("template", text));
        int at = 0;
        for (int open = text.indexOf('{'); open >= 0; open = text.indexOf('{', at)) {
            int close = text.indexOf('}', open);
            if (close < 0) {
                break;
            }
            template.addLiteral(text.substring(at, open));
            template.addPlaceholder(text.substring(open + 1, close));
            at = close + 1;
        }
        template.addLiteral(text.substring(at));
        return template;
    }

    /** Throws {@link IllegalArgumentException} if the event lacks the key or a header that the name needs. */
    public String render(Event<?> event) {
        StringBuilder name = new StringBuilder();
        parts.forEach(part -> name.append(part.apply(event)));
        return name.toString();
    }

    /** Whether every event gets the same name, which is then {@link #toString}. */
    public boolean isConstant() {
        return text.indexOf('{') < 0;
    }

    @Override
    public String toString() {
        return text;
    }

    private void addLiteral(String literal) {
        if (literal.contains("{") || literal.contains("}")) {
            throw new IllegalArgumentException(
                    "The template " + quote(text) + " has a brace without its partner. Write placeholders as {type}.");
        }
        parts.add(event -> literal);
    }

    private void addPlaceholder(String name) {
        if (name.startsWith(HEADER)) {
            String header = name.substring(HEADER.length());
            Names.headers(Map.of(header, ""));
            parts.add(event -> present(event.headers().get(header), "the header " + header));
            return;
        }
        parts.add(
                switch (name) {
                    case "type" -> Event::type;
                    case "module" -> Event::module;
                    case "source" -> Event::source;
                    case "id" -> Event::id;
                    case "key" -> event -> present(event.key(), "a key");
                    default ->
                        throw new IllegalArgumentException("The template " + quote(text)
                                + " has the unknown placeholder " + quote(name) + ". Did you mean {"
                                + Spelling.nearest(name, NAMES) + "}? There are " + String.join(", ", NAMES) + ".");
                });
    }

    private String present(@Nullable String value, String what) {
        if (value == null) {
            throw new IllegalArgumentException(
                    "The template " + quote(text) + " needs " + what + ", which this event does not have.");
        }
        return value;
    }
}
