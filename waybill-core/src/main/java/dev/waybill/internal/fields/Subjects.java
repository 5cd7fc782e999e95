package dev.waybill.internal.fields;

import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whom one payload's sensitive values are about. Each is about the subject with its role in the nearest object around it. */
public final class Subjects {

    /** The pointer of an object, and a role in it. */
    private record Holder(String pointer, String role) {}

    /** What one version of the type's marks says: each holder's subject, and by their pointers the values' roles. */
    private record Naming(Map<Holder, String> subjects, Map<String, String> roles) {}

    private final List<Naming> versions = new ArrayList<>(1);

    /** The pointers of the values that hold a holder. */
    private final Set<String> around = new HashSet<>();

    private final Map<String, Set<String>> rolesByHolder = new HashMap<>();

    /** The graphs come newest first. A subject that is sealed or erased counts as absent. */
    Subjects(List<FieldGraph> graphs, byte[] payload) {
        for (FieldGraph graph : graphs) {
            Naming naming = new Naming(new HashMap<>(), new HashMap<>());
            PointerBudget pointers = new PointerBudget(payload);
            graph.visitRules(payload, (rule, place, start, end) -> {
                if (concerns(rule)) {
                    note(naming, rule, pointers.valueAt(place, start, end), payload);
                }
            });
            if (pointers.finding(List.of()).pastLimit()) {
                throw new IllegalArgumentException(Finding.PAST_LIMIT);
            }
            versions.add(naming);
            for (Holder holder : naming.subjects().keySet()) {
                String inner = holder.pointer();
                if (!holder.role().isEmpty()) {
                    rolesByHolder
                            .computeIfAbsent(inner, first -> new HashSet<>())
                            .add(holder.role());
                }
                int end = inner.lastIndexOf('/');
                while (end >= 0 && around.add(inner.substring(0, end))) {
                    end = inner.lastIndexOf('/', end - 1);
                }
            }
        }
    }

    static boolean concerns(Rule rule) {
        return rule.kind() == Kind.SUBJECT || rule.kind() == Kind.OF;
    }

    /** Null if the payload names nobody for the value at this pointer. A class that reads only a part may know less. */
    public @Nullable String of(String pointer) {
        String role = roleOf(pointer);
        for (int end = pointer.length(); end >= 0; end = pointer.lastIndexOf('/', end - 1)) {
            Holder holder = new Holder(pointer.substring(0, end), role);
            for (Naming naming : versions) {
                String subject = naming.subjects().get(holder);
                if (subject != null) {
                    return subject;
                }
            }
        }
        return null;
    }

    /** Whether parts of the value have subjects of their own. An earlier mark may still seal such a value whole. */
    public boolean anyInside(String pointer) {
        Set<String> roles = rolesByHolder.get(pointer);
        return around.contains(pointer) || (roles != null && !roles.equals(Set.of(roleOf(pointer))));
    }

    public List<String> all() {
        return versions.stream()
                .flatMap(naming -> naming.subjects().values().stream())
                .distinct()
                .toList();
    }

    /** A part of a value has that value's role. */
    private String roleOf(String pointer) {
        for (int end = pointer.length(); end >= 0; end = pointer.lastIndexOf('/', end - 1)) {
            for (Naming naming : versions) {
                String role = naming.roles().isEmpty() ? null : naming.roles().get(pointer.substring(0, end));
                if (role != null) {
                    return role;
                }
            }
        }
        return "";
    }

    private static void note(Naming naming, Rule rule, PayloadValue value, byte[] payload) {
        String pointer = value.pointer();
        if (rule.kind() == Kind.OF) {
            naming.roles().put(pointer, rule.argument());
            return;
        }
        String subject = JsonWalk.scalar(payload, value.start(), value.end());
        if (subject == null && payload[value.start()] != 'n') {
            throw new IllegalArgumentException("The subject at " + Text.quote(pointer) + " is not text or a number.");
        }
        if (subject == null
                || subject.isBlank()
                || subject.equals(SealedValues.ERASED)
                || SealedValues.isEnvelope(subject)) {
            return;
        }
        Holder holder = new Holder(pointer.substring(0, Math.max(0, pointer.lastIndexOf('/'))), rule.argument());
        String other = naming.subjects().put(holder, subject);
        if (other != null && !other.equals(subject)) {
            throw new IllegalArgumentException("The subject at " + Text.quote(pointer) + " is the second in its object."
                    + " Give each a role, and name that role on their sensitive values.");
        }
    }
}
