package dev.waybill.internal.json;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import dev.waybill.EventName;
import dev.waybill.EventSummary;
import dev.waybill.FailedEvent;
import dev.waybill.Health;
import dev.waybill.Operations;
import dev.waybill.PersonalData;
import dev.waybill.SetAside;
import dev.waybill.Status;
import dev.waybill.Throughput;
import dev.waybill.Trace;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns reports into sorted maps, lists, text and numbers, which every JSON library writes alike. A report's members are
 * the accessors of its public type, so a new accessor needs no change here or in any caller.
 */
public final class JsonForm {

    /** Any other type is refused, so that nothing with a payload or a secret is written by accident. */
    public static final List<Class<?>> REPORTS = List.of(
            Status.class,
            Status.Subscription.class,
            Status.Schedule.class,
            Status.Tenant.class,
            Throughput.class,
            Trace.class,
            Trace.Journey.class,
            Trace.Fate.class,
            EventName.class,
            EventSummary.class,
            FailedEvent.class,
            SetAside.class,
            Endpoint.class,
            EndpointDelivery.class,
            EndpointDelivery.Attempt.class,
            Operations.FailureGroup.class,
            Operations.ReplayPreview.class,
            Operations.Action.class,
            PersonalData.Erasure.class,
            PersonalData.Verification.class);

    private static final Map<Class<?>, List<Method>> ACCESSORS =
            REPORTS.stream().collect(Collectors.toMap(type -> type, JsonForm::accessors));

    private final BiConsumer<Object, Map<String, @Nullable Object>> adjustment;

    public JsonForm() {
        this((report, members) -> {});
    }

    /** The adjustment gets each report with its members, however deep it lies, and may change them. */
    public JsonForm(BiConsumer<Object, Map<String, @Nullable Object>> adjustment) {
        this.adjustment = adjustment;
    }

    /** Times and durations become ISO 8601 text, and constants their names. */
    public @Nullable Object of(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Instant || value instanceof Duration || value instanceof Enum) {
            return value.toString();
        }
        return value instanceof Collection<?> items
                ? items.stream().map(this::of).toList()
                : members(value);
    }

    /** The members of a report or a map. The caller may add to them. */
    public Map<String, @Nullable Object> members(Object value) {
        Map<String, @Nullable Object> members = new TreeMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, member) -> put(members, name.toString(), member, member instanceof Duration));
            return members;
        }
        List<Method> accessors = REPORTS.stream()
                .filter(type -> type.isInstance(value))
                .findFirst()
                .map(ACCESSORS::get)
                .orElseThrow(() -> new IllegalStateException(value.getClass() + " has no JSON form."));
        for (Method accessor : accessors) {
            try {
                put(members, accessor.getName(), accessor.invoke(value), accessor.getReturnType() == Duration.class);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        adjustment.accept(value, members);
        return members;
    }

    /** A duration also comes as a number, since few scripts can compare ISO 8601 text. */
    private void put(Map<String, @Nullable Object> members, String name, @Nullable Object value, boolean isDuration) {
        members.put(name, of(value));
        if (isDuration) {
            members.put(name + "Seconds", value instanceof Duration duration ? seconds(duration) : null);
        }
    }

    /** With no exponent and no trailing zeros. */
    private static BigDecimal seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis()).divide(BigDecimal.valueOf(1000));
    }

    /** Health and trouble are left out, because each caller says in its own way what needs a person. */
    private static List<Method> accessors(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getParameterCount() == 0 && !Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getDeclaringClass() != Object.class && method.getReturnType() != Health.class)
                .filter(method -> !Set.of("hashCode", "toString", "trouble").contains(method.getName()))
                .toList();
    }
}
