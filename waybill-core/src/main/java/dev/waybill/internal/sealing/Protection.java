package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SetupException;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.KeyMember;
import dev.waybill.internal.fields.RecordFields;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.Sealer;
import dev.waybill.spi.SensitiveFields;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's schemas, keys and sealed types. */
public final class Protection {

    private record Use(String type, Class<?> payloadClass) {}

    /** Types can be made up as events are published. Beyond this many, a class is looked at each time. */
    private static final int MAX_USES = 10_000;

    public final SealedTypes types;
    final Validation validation;
    final @Nullable Sealer sealer;
    private final PayloadCodec codec;
    private final Map<Class<?>, SensitiveFields> byClass = new ConcurrentHashMap<>();
    private final Set<Use> learnt = ConcurrentHashMap.newKeySet();

    public Protection(@Nullable PayloadRules rules, SealedTypes types, PayloadCodec codec) {
        this.types = types;
        this.codec = codec;
        this.validation = new Validation(rules);
        this.sealer = rules == null ? null : rules.sealer().orElse(null);
        if (rules != null) {
            rules.sensitiveFields().forEach(types::mark);
        }
    }

    /**
     * Takes up a class's marks for an event type.
     *
     * @throws SetupException if they cannot be honoured
     */
    public void learn(String type, Class<?> payloadClass) {
        Use use = new Use(type, payloadClass);
        if (payloadClass == byte[].class || learnt.contains(use)) {
            return;
        }
        SensitiveFields fields = byClass.computeIfAbsent(payloadClass, unknown -> RecordFields.of(unknown, codec));
        if (!fields.isEmpty() && sealer == null) {
            throw new SetupException(payloadClass.getName() + " has @Sensitive fields, and this node has no keyring."
                    + " Add waybill-schema, and give the builder schemas(Schemas.builder().keyring(...).build()).");
        }
        requireKeyApart(type, payloadClass);
        types.mark(type, fields);
        if (learnt.size() < MAX_USES) {
            learnt.add(use);
        }
    }

    /** A class's marks hold for one type, and the inbox could not know them for the others that a pattern matches. */
    public void requireUnmarked(String listener, String pattern, Class<?> payloadClass) {
        if (!RecordFields.of(payloadClass, codec).isEmpty()) {
            throw new SetupException("The listener " + listener + " takes " + pattern + " as " + payloadClass.getName()
                    + ", which has @Sensitive fields. Name each of its types in place of the pattern.");
        }
    }

    /** Refuses a listener that would need keys for a type that this node marks. Call it before the first exchange. */
    public void requireKeysFor(String listener, Predicate<String> wants) {
        if (sealer == null) {
            types.view().byType().keySet().stream()
                    .filter(wants)
                    .sorted()
                    .findFirst()
                    .ifPresent(type -> {
                        throw new SetupException(
                                "The listener " + listener + " wants " + type + ", which has sensitive fields,"
                                        + " and this node has no keyring. Give it one, or mark the listener keepSealed().");
                    });
        }
    }

    private void requireKeyApart(String type, Class<?> payloadClass) {
        SensitiveFields fields = types.view().byType().get(type);
        if (fields == null) {
            return;
        }
        KeyMember.nameIn(payloadClass).ifPresent(member -> {
            byte[] probe = Json.writeAscii(Map.of(codec.fieldName(payloadClass, member), ""))
                    .getBytes(UTF_8);
            if (!fields.find(probe).orElseThrow().values().isEmpty()) {
                throw new SetupException(
                        payloadClass.getName() + "." + member + " is the @EventKey, and is sensitive in " + type
                                + " events. Keys are stored in the clear, so key the event by an id.");
            }
        });
    }
}
