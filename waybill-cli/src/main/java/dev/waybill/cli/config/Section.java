package dev.waybill.cli.config;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Settings whose names are known. A misspelt one is reported, and then read as what was meant. */
public final class Section {

    /** At the top, such a name only holds anchors, as in a Compose file. */
    private static final String ANCHORS = "x-";

    private static final Pattern LIKE_A_NAME = Pattern.compile("[A-Za-z._-]{1,40}");

    private final Value owner;
    private final List<String> names;
    private final Map<String, Value> values = new HashMap<>();
    private final boolean lacking;

    /** @param lacking whether the section is absent or has been reported as a whole, so that nothing in it is missed */
    Section(Value owner, List<String> names, Map<String, Value> entries, boolean lacking) {
        this.owner = owner;
        this.names = names;
        this.lacking = lacking;
        entries.forEach((name, value) -> {
            if (names.contains(name)) {
                values.put(name, value);
            } else if (!(owner.isTop() && name.startsWith(ANCHORS))) {
                unknown(name, value);
            }
        });
    }

    public Value get(String name) {
        if (!names.contains(name)) {
            throw new IllegalStateException(name + " was not declared.");
        }
        return values.getOrDefault(name, owner.child(name, owner.line(), null));
    }

    public Value required(String name) {
        Value value = get(name);
        if (!value.isGiven() && !lacking) {
            owner.wrong("The setting " + name + " is missing.");
        }
        return value;
    }

    /** Reports it unless exactly one of these is given. */
    public void requireOneOf(String... choices) {
        List<String> given = Arrays.stream(choices).filter(values::containsKey).toList();
        if (given.size() > 1) {
            get(given.get(1)).wrong("It cannot go with " + given.get(0) + ". Give one of them.");
        } else if (given.isEmpty() && !lacking) {
            owner.wrong("Give one of " + String.join(", ", choices) + ".");
        }
    }

    /** Reports each of these that is given. */
    public void refuse(String reason, String... unwanted) {
        Arrays.stream(unwanted).map(this::get).filter(Value::isGiven).forEach(value -> value.wrong(reason));
    }

    private void unknown(String name, Value value) {
        Optional<String> meant = Nearest.to(name, names);
        // A name without a value may be part of a secret, as in {password:secret} or {password: sec,ret}.
        boolean safe = LIKE_A_NAME.matcher(name).matches() && (meant.isPresent() || !value.isEmpty());
        owner.wrongAt(
                value.line(),
                (safe ? "There is no setting " + name + ". " : "A name here is not a setting. ")
                        + meant.map(near -> "Did you mean " + near + "?")
                                .orElse("The settings here are " + String.join(", ", names) + "."));
        if (safe) {
            meant.ifPresent(near -> values.putIfAbsent(near, value));
        }
    }
}
