package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.WaybillException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import dev.waybill.internal.store.SealedTypeStore;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sensitive fields as the database keeps them. */
public final class StoredFields {

    private static final int MAX_PATHS = 200;
    /** Names that every database's JSON paths take between quotes as they are. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z0-9_ @:-]+");

    private StoredFields() {}

    /** One rule to a line: its states, its kind and its URL-encoded argument. */
    public static String write(SensitiveFields fields) {
        return fields.rules().stream()
                .map(rule -> rule.from() + " " + rule.to() + " " + rule.kind() + " "
                        + URLEncoder.encode(rule.argument(), UTF_8))
                .collect(joining("\n"));
    }

    /** For each type, what any of its versions marks. */
    public static Map<String, SensitiveFields> byType(Stream<SealedTypeStore.Entry> entries) {
        Map<String, Map<String, Long>> versions = new HashMap<>();
        entries.filter(entry -> !entry.fields().isEmpty())
                .forEach(entry -> versions.computeIfAbsent(entry.type(), type -> new TreeMap<>())
                        .merge(entry.fields(), entry.revision(), Math::max));
        Map<String, SensitiveFields> byType = new HashMap<>();
        versions.forEach((type, all) -> byType.put(type, union(type, all)));
        return Map.copyOf(byType);
    }

    /** The names by which the blind index knows these fields. */
    public static Set<String> indexedNames(SensitiveFields fields) {
        Set<String> names = new HashSet<>();
        Set<Integer> unnamed = new HashSet<>();
        for (int known = -1; known < unnamed.size(); ) {
            known = unnamed.size();
            for (Rule rule : fields.rules()) {
                if (rule.kind() == Kind.INDEX || unnamed.contains(rule.to())) {
                    if (rule.kind() == Kind.MEMBER
                            || (rule.kind() == Kind.INDEX && !rule.argument().isEmpty())) {
                        names.add(rule.argument());
                    } else {
                        unnamed.add(rule.from());
                    }
                }
            }
        }
        return names;
    }

    /** Rules that cannot be read are refused: to guess at them could leave a sensitive value in clear. */
    static SensitiveFields read(String type, String text) {
        try {
            return parse(text);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new WaybillException(
                    "The stored list of the sensitive fields of " + Text.quote(type) + " cannot be read. It was"
                            + " changed by hand, or written by a newer release. Restore it, or upgrade this node.",
                    e);
        }
    }

    private static SensitiveFields parse(String text) {
        return SensitiveFields.of(text.lines()
                .map(line -> line.split(" ", -1))
                .map(parts -> new Rule(
                        Integer.parseInt(parts[0]),
                        Kind.valueOf(parts[2]),
                        URLDecoder.decode(parts[3], UTF_8),
                        Integer.parseInt(parts[1])))
                .toList());
    }

    /** Takes each version's revision by its text. One that is not stored yet has none, and is the newest. */
    private static SensitiveFields union(String type, Map<String, Long> revisions) {
        Map<SensitiveFields, Long> all = new LinkedHashMap<>();
        revisions.forEach((text, revision) -> all.put(read(type, text), revision == 0 ? Long.MAX_VALUE : revision));
        if (all.size() == 1) {
            return all.keySet().iterator().next();
        }
        List<Rule> rules = new ArrayList<>();
        for (SensitiveFields fields : all.keySet()) {
            // No graph has more states than rules.
            int base = rules.size() + 1;
            rules.add(new Rule(0, Kind.ALSO, "", base));
            fields.rules()
                    .forEach(rule ->
                            rules.add(new Rule(base + rule.from(), rule.kind(), rule.argument(), base + rule.to())));
        }
        return SensitiveFields.of(
                rules,
                all.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                        .map(version -> version.getKey().rules())
                        .toList());
    }

    /**
     * The SQL/JSON paths of the sensitive values, one to a line, to which the store adds checks of a payload's shape.
     * Null if paths cannot say it, or if there is a blind index or a subject, which SQL can do nothing for.
     */
    public static @Nullable String paths(SensitiveFields fields) {
        if (fields.hasSubjects() || fields.rules().stream().anyMatch(rule -> rule.kind() == Kind.INDEX)) {
            return null;
        }
        List<String> paths = new ArrayList<>();
        return collect(fields.rules(), 0, "$", new HashSet<>(), paths)
                ? paths.stream().distinct().collect(joining("\n"))
                : null;
    }

    private static boolean collect(List<Rule> rules, int state, String path, Set<Integer> above, List<String> paths) {
        if (paths.size() >= MAX_PATHS || !above.add(state)) {
            return false;
        }
        List<Rule> own = rulesAt(rules, state);
        boolean said = own.stream().anyMatch(rule -> rule.kind() == Kind.SEAL)
                ? paths.add(path)
                : own.stream().allMatch(rule -> {
                    String step = step(rule);
                    return step != null && collect(rules, rule.to(), path + step, above, paths);
                });
        above.remove(state);
        return said;
    }

    /** Those of every state that the same value is in. A parent and its subtypes lead to each other. */
    static List<Rule> rulesAt(List<Rule> rules, int state) {
        List<Integer> states = new ArrayList<>(List.of(state));
        List<Rule> found = new ArrayList<>();
        for (int i = 0; i < states.size(); i++) {
            for (Rule rule : rules) {
                if (rule.from() != states.get(i)) {
                    continue;
                }
                if (rule.kind() != Kind.ALSO) {
                    found.add(rule);
                } else if (!states.contains(rule.to())) {
                    states.add(rule.to());
                }
            }
        }
        return found;
    }

    private static @Nullable String step(Rule rule) {
        return switch (rule.kind()) {
            case MEMBER -> PLAIN_NAME.matcher(rule.argument()).matches() ? ".\"" + rule.argument() + '"' : null;
            case OTHER_MEMBERS -> ".*";
            case ITEM -> "[" + rule.argument() + "]";
            case ITEMS_FROM -> rule.argument().equals("0") ? "[*]" : null;
            default -> null;
        };
    }
}
