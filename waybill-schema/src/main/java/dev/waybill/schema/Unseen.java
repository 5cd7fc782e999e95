package dev.waybill.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.networknt.schema.path.NodePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Drops the errors that may be due only to values being sealed or erased. */
record Unseen(Set<String> pointers, Set<String> holders) {

    private static final Set<String> CHOICES = Set.of("oneOf", "anyOf");
    /** Their outcome can turn on any value inside the one that they are applied to. */
    private static final Set<String> HOLISTIC = Set.of(
            "then",
            "else",
            "not",
            "contains",
            "minContains",
            "maxContains",
            "const",
            "enum",
            "uniqueItems",
            "unevaluatedProperties",
            "unevaluatedItems");

    private static final Set<String> TAKE_A_STEP = Set.of(
            "properties",
            "patternProperties",
            "prefixItems",
            "allOf",
            "oneOf",
            "anyOf",
            "dependentSchemas",
            "dependencies");
    private static final Set<String> DESCEND = Set.of(
            "properties",
            "patternProperties",
            "additionalProperties",
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedProperties",
            "unevaluatedItems",
            "contains");

    /** One oneOf or anyOf, applied to one value. */
    private record Choice(String keywordPath, String pointer) {}

    /** An error, with the branch that it took at each choice, outermost first. Null is the choice's own error. */
    private record Traced(
            com.networknt.schema.Error error, boolean excused, List<Choice> choices, List<@Nullable Object> branches) {}

    static Unseen at(Set<String> pointers) {
        Set<String> holders = new HashSet<>();
        for (String pointer : pointers) {
            for (int end = pointer.lastIndexOf('/'); end >= 0; end = pointer.lastIndexOf('/', end - 1)) {
                holders.add(pointer.substring(0, end));
            }
        }
        return new Unseen(pointers, holders);
    }

    List<com.networknt.schema.Error> standing(List<com.networknt.schema.Error> errors) {
        return standing(errors.stream().map(this::trace).toList(), 0).stream()
                .map(Traced::error)
                .toList();
    }

    static String pointer(NodePath path, int steps) {
        return IntStream.range(0, Math.min(steps, path.getNameCount()))
                .mapToObj(i -> step(String.valueOf(path.getElement(i))))
                .collect(joining());
    }

    static String step(String name) {
        return "/" + name.replace("~", "~0").replace("/", "~1");
    }

    /** A choice fails only if each of its branches still does. */
    private List<Traced> standing(List<Traced> errors, int depth) {
        List<Traced> standing = new ArrayList<>();
        Map<Choice, List<Traced>> byChoice = new LinkedHashMap<>();
        for (Traced each : errors) {
            if (each.choices().size() > depth) {
                byChoice.computeIfAbsent(each.choices().get(depth), choice -> new ArrayList<>())
                        .add(each);
            } else if (!each.excused()) {
                standing.add(each);
            }
        }
        byChoice.forEach((choice, all) -> {
            Map<Object, List<Traced>> byBranch = all.stream()
                    .filter(each -> each.branches().get(depth) != null)
                    .collect(groupingBy(
                            each -> Objects.requireNonNull(each.branches().get(depth))));
            boolean severalMatch = all.stream()
                    .anyMatch(each -> each.branches().get(depth) == null
                            && byBranch.size() < each.error().getSchemaNode().size());
            boolean mayPass = severalMatch
                    || byBranch.values().stream()
                            .anyMatch(branch -> standing(branch, depth + 1).isEmpty());
            if (!mayPass || !(holdsUnseen(choice.pointer()) || isUnseen(choice.pointer()))) {
                all.stream().filter(each -> !each.excused()).forEach(standing::add);
            }
        });
        return standing;
    }

    private Traced trace(com.networknt.schema.Error error) {
        NodePath keywords = error.getEvaluationPath();
        NodePath value = error.getInstanceLocation();
        List<Choice> choices = new ArrayList<>();
        List<@Nullable Object> branches = new ArrayList<>();
        boolean excused = isUnseen(pointer(value, value.getNameCount()));
        int depth = 0;
        int i = 0;
        while (i < keywords.getNameCount()) {
            String keyword = String.valueOf(keywords.getElement(i++));
            Object next = i < keywords.getNameCount() ? keywords.getElement(i) : null;
            excused |= HOLISTIC.contains(keyword) && holdsUnseen(pointer(value, depth));
            if (CHOICES.contains(keyword)) {
                choices.add(new Choice(pointer(keywords, i), pointer(value, depth)));
                branches.add(next);
            }
            depth += DESCEND.contains(keyword) ? 1 : 0;
            i += TAKE_A_STEP.contains(keyword) || next instanceof Integer ? 1 : 0;
        }
        return new Traced(error, excused, choices, branches);
    }

    private boolean isUnseen(String pointer) {
        return pointers.contains(pointer);
    }

    private boolean holdsUnseen(String pointer) {
        return holders.contains(pointer);
    }
}
