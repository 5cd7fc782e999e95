package dev.waybill.spi;

import static dev.waybill.internal.check.Arguments.required;
import static dev.waybill.internal.check.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Spelling;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a topic, an exchange or a routing key, made from an event: {@code orders.{module}.{type}}. The
 * placeholders are {@code {type}}, {@code {module}}, {@code {key}}, {@code {source}}, {@code {id}}, {@code
 * {tenant}} and {@code {header:NAME}}. Values go in as they are, except a tenant. Each of its bytes that is no ASCII
 * letter, digit, dash or lone underscore becomes {@code __} and two hexadecimal digits, so that every tenant has a name of
 * its own that a broker allows, and is one word of a routing key.
 */
public final class NameTemplate {

    private static final String HEADER = "header:";
    private static final List<String> NAMES = List.of("type", "module", "key", "source", "id", "tenant", "header:NAME");
    private static final Pattern NOT_IN_A_WORD = Pattern.compile("[^A-Za-z0-9_-]|(?<=_)_");
    private static final HexFormat ESCAPED = HexFormat.of().withPrefix("__").withUpperCase();

    /** @param inName how its value goes into a broker's name */
    private record Placeholder(Function<Event<?>, String> value, UnaryOperator<String> inName) {}

    private final String text;

    /** The text around the placeholders, and so one more than those. */
    private final List<String> literals = new ArrayList<>();

    private final List<Placeholder> placeholders = new ArrayList<>();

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

    /** Throws {@link IllegalArgumentException} if the event lacks the key, the tenant or a header that the name needs. */
    public String render(Event<?> event) {
        return join(each -> each.inName().apply(each.value().apply(event)));
    }

    /** For a name with an encoding of its own, such as a URL. That gets each value as it is, the tenant too. */
    public String render(Event<?> event, UnaryOperator<String> encoding) {
        return join(each -> encoding.apply(each.value().apply(event)));
    }

    /** Whether every event gets the same name, which is then {@link #toString}. */
    public boolean isConstant() {
        return text.indexOf('{') < 0;
    }

    @Override
    public String toString() {
        return text;
    }

    private String join(Function<Placeholder, String> filling) {
        StringBuilder name = new StringBuilder(literals.get(0));
        for (int i = 0; i < placeholders.size(); i++) {
            name.append(filling.apply(placeholders.get(i))).append(literals.get(i + 1));
        }
        return name.toString();
    }

    private void addLiteral(String literal) {
        if (literal.contains("{") || literal.contains("}")) {
            throw new IllegalArgumentException(
                    "The template " + quote(text) + " has a brace without its partner. Write placeholders as {type}.");
        }
        literals.add(literal);
    }

    private void addPlaceholder(String name) {
        placeholders.add(
                new Placeholder(valueOf(name), name.equals("tenant") ? NameTemplate::word : UnaryOperator.identity()));
    }

    private static String word(String tenant) {
        return NOT_IN_A_WORD
                .matcher(tenant)
                .replaceAll(odd -> ESCAPED.formatHex(odd.group().getBytes(UTF_8)));
    }

    private Function<Event<?>, String> valueOf(String name) {
        if (name.startsWith(HEADER)) {
            String header = name.substring(HEADER.length());
            Names.headers(Map.of(header, ""));
            return event -> present(event.headers().get(header), "the header " + header);
        }
        return switch (name) {
            case "type" -> Event::type;
            case "module" -> Event::module;
            case "source" -> Event::source;
            case "id" -> Event::id;
            case "key" -> event -> present(event.key(), "a key");
            case "tenant" -> event -> present(event.tenant(), "a tenant");
            default ->
                throw new IllegalArgumentException("The template " + quote(text)
                        + " has the unknown placeholder " + quote(name) + ". Did you mean {"
                        + Spelling.nearest(name, NAMES) + "}? There are " + String.join(", ", NAMES) + ".");
        };
    }

    private String present(@Nullable String value, String what) {
        if (value == null) {
            throw new IllegalArgumentException(
                    "The template " + quote(text) + " needs " + what + ", which this event does not have.");
        }
        return value;
    }
}
