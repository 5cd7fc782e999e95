package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SetupException;
import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.KeyMember;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.event.TypeVersion;
import dev.waybill.internal.fields.ClassFields;
import dev.waybill.internal.fields.ClassOutline;
import dev.waybill.internal.fields.SchemaFit;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.Sealer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's schemas, keys and sealed types. */
public final class Protection {

    private record Use(String type, Class<?> payloadClass) {}

    private record Written(PayloadCodec codec, Class<?> payloadClass) {}

    /** Types can be made up as events are published. Beyond this many, a class is looked at each time. */
    private static final int MAX_USES = 10_000;

    public final SealedTypes types;
    final Validation validation;
    final @Nullable Sealer sealer;
    final Payloads payloads;
    private final Map<Written, ClassOutline> outlines = new ConcurrentHashMap<>();
    private final Map<String, Set<Class<?>>> readers = new ConcurrentHashMap<>();
    private final Set<Use> published = ConcurrentHashMap.newKeySet();
    private volatile @Nullable KeyCache subjectKeys;

    public Protection(@Nullable PayloadRules rules, SealedTypes types, Payloads payloads) {
        this.types = types;
        this.payloads = payloads;
        this.validation = new Validation(rules);
        this.sealer = rules == null ? null : rules.sealer().orElse(null);
        if (rules != null) {
            rules.sensitiveFields().forEach((name, fields) -> {
                // A name such as a.b@2 is that of a version's schema, and could be a type's too.
                types.mark(TypeVersion.typeIn(name), fields);
                types.mark(name, fields);
            });
        }
    }

    /**
     * Takes up a class's marks for an event type.
     *
     * @throws SetupException if they cannot be honoured
     */
    public void learn(String type, Class<?> payloadClass) {
        SensitiveFields fields = outline(type, payloadClass).marked();
        requireSubjects(payloadClass, fields);
        if (!fields.isEmpty() && sealer == null) {
            throw new SetupMistake(
                    SetupMistake.Kind.NO_KEYRING,
                    payloadClass.getName() + " has @Sensitive fields, and this node has no keyring.",
                    "Add waybill-schema, and give the builder schemas(Schemas.builder().keyring(...).build()).");
        }
        if (!fields.isEmpty() && !writesJson(type)) {
            throw new SetupException(payloadClass.getName()
                    + " has @Sensitive fields, which can be sealed only in JSON," + " and the codec of " + type
                    + " writes " + payloads.codecFor(type).contentType() + ".");
        }
        requireKeyApart(type, payloadClass);
        types.mark(type, fields);
    }

    /** For a class that a listener takes, and so may be what an inbox's messages were written from. */
    public void learnToRead(String type, Class<?> payloadClass) {
        learn(type, payloadClass);
        if (sealer != null && writesJson(type)) {
            types.mark(SealedTypes.incoming(type), outline(type, payloadClass).unseen());
            readers.computeIfAbsent(type, first -> ConcurrentHashMap.newKeySet())
                    .add(payloadClass);
        }
    }

    /** Empty on a node without keys. */
    Set<Class<?>> classesThatRead(String type) {
        return readers.getOrDefault(type, Set.of());
    }

    /** For a class that is being published. */
    void learnToWrite(String type, Class<?> payloadClass) {
        Use use = new Use(type, payloadClass);
        if (payloadClass == byte[].class || published.contains(use)) {
            return;
        }
        learn(type, payloadClass);
        ClassOutline outline = outline(type, payloadClass);
        // Only Jackson says what it writes.
        if (payloads.codecFor(type).introspection().isPresent()) {
            int version = payloads.types().versionOf(type, payloadClass);
            SchemaFit.problem(validation.outline(type, version), outline).ifPresent(problem -> {
                throw new SetupException("The class does not fit the marks in the schema of " + type + ". " + problem);
            });
        }
        requireSubjects(payloadClass, outline.published());
        types.mark(type, outline.published());
        if (published.size() < MAX_USES) {
            published.add(use);
        }
    }

    /** A class's marks hold for one type, and the inbox could not know them for the others that a pattern matches. */
    public void requireUnmarked(String listener, String pattern, Class<?> payloadClass) {
        if (!outline(pattern, payloadClass).marked().isEmpty()) {
            throw new SetupException("The listener " + listener + " takes " + pattern + " as " + payloadClass.getName()
                    + ", which has @Sensitive fields. Name each of its types in place of the pattern.");
        }
    }

    /** Refuses a listener that would need keys for a type that this node marks. Call it before the first exchange. */
    public void requireKeysFor(String listener, Predicate<String> wants) {
        if (sealer == null) {
            firstSealedType(wants).ifPresent(type -> {
                throw new SetupMistake(
                        SetupMistake.Kind.NO_KEYRING_TO_OPEN,
                        "The listener " + listener + " wants " + type + ", which has sensitive fields,"
                                + " and this node has no keyring.",
                        "Give it one, or mark the listener keepSealed().");
            });
        }
    }

    public Optional<String> firstSealedType(Predicate<String> among) {
        return types.view().byType().keySet().stream().filter(among).sorted().findFirst();
    }

    public @Nullable Sealer keyring() {
        return sealer;
    }

    /** For a node with a keyring, once its tables are there. */
    public void use(KeyCache cache) {
        subjectKeys = cache;
    }

    public @Nullable KeyCache subjectKeys() {
        return subjectKeys;
    }

    /** For one piece of work. Null on a node without a keyring. */
    public @Nullable Keys keys(Keys.Held held) {
        KeyCache cache = subjectKeys;
        return cache == null ? null : new Keys(cache, held);
    }

    private static void requireSubjects(Class<?> payloadClass, SensitiveFields fields) {
        fields.problemWithSubjects().ifPresent(problem -> {
            throw new SetupException("In " + payloadClass.getName() + ", " + problem + ".");
        });
    }

    private ClassOutline outline(String type, Class<?> payloadClass) {
        return outlines.computeIfAbsent(
                new Written(payloads.codecFor(type), payloadClass), use -> ClassFields.of(payloadClass, use.codec()));
    }

    private boolean writesJson(String type) {
        return Json.isJson(payloads.codecFor(type).contentType());
    }

    private void requireKeyApart(String type, Class<?> payloadClass) {
        SensitiveFields fields = types.view().byType().get(type);
        if (fields == null) {
            return;
        }
        KeyMember.of(payloadClass).map(Member::name).ifPresent(member -> {
            byte[] probe = Json.writeAscii(Map.of(payloads.codecFor(type).fieldName(payloadClass, member), ""))
                    .getBytes(UTF_8);
            if (!fields.find(probe).orElseThrow().values().isEmpty()) {
                throw new SetupException(
                        payloadClass.getName() + "." + member + " is the @EventKey, and is sensitive in " + type
                                + " events. Keys are stored in the clear, so key the event by an id.");
            }
        });
    }
}
