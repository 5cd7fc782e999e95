package dev.waybill.internal.event;

import dev.waybill.SetupException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.background.Redacted;
import dev.waybill.internal.classes.Comparison;
import dev.waybill.internal.classes.Readability;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads each typed payload back before it is stored, and refuses it unless a listener would get what was published. A
 * class that cannot be read at all is refused only where it is meant to be: it may be written for another service.
 */
public final class ReadBack {

    private record Use(PayloadCodec codec, Class<?> payloadClass) {}

    private final Payloads payloads;
    private final boolean readsAll;
    private final Set<Class<?>> listenedTo = ConcurrentHashMap.newKeySet();
    private final Map<Use, Optional<String>> unreadable = new ConcurrentHashMap<>();
    private final Map<PayloadCodec, Comparison> comparisons = new ConcurrentHashMap<>();

    /** In a test, every class is meant to be read. */
    public ReadBack(Payloads payloads, boolean readsAll) {
        this.payloads = payloads;
        this.readsAll = readsAll;
    }

    /** Refuses a listener whose class no event could be read as. */
    public void requireReadable(String listener, Class<?> payloadClass, PayloadCodec codec) {
        listenedTo.add(payloadClass);
        problemOf(payloadClass, codec).ifPresent(problem -> {
            throw new SetupException("The listener " + listener + " takes " + payloadClass.getName()
                    + ", which cannot be read. " + problem);
        });
    }

    /** If the payload is sensitive, the codec's own words are redacted, because they can quote it. */
    public void check(Object payload, OutgoingEvent encoded, boolean sensitive) {
        // These have no class to arrive as.
        if (payload instanceof byte[] || payload instanceof Map<?, ?> || payload instanceof Collection<?>) {
            return;
        }
        Class<?> type = EventTypes.classOf(payload);
        PayloadCodec codec = payloads.codecFor(encoded.type());
        byte[] written = encoded.payload();
        boolean mustRead = readsAll || listenedTo.contains(type);
        Optional<String> problem = problemOf(type, codec);
        if (problem.isPresent()) {
            if (mustRead) {
                throw refusal(type, problem.get());
            }
            return;
        }
        Object read;
        try {
            read = codec.decode(written, type);
        } catch (IOException | RuntimeException e) {
            if (mustRead || codec.introspection().isPresent()) {
                Throwable error = sensitive ? new Redacted(e, JsonWalk.texts(written)) : e;
                throw refusal(type, "Reading it back failed with " + ErrorText.brief(error));
            }
            return;
        }
        comparisons
                .computeIfAbsent(codec, unknown -> new Comparison(unknown.introspection()))
                .between(payload, read)
                .ifPresent(difference -> {
                    throw refusal(type, type.getSimpleName() + difference.path() + " " + difference.what());
                });
    }

    private Optional<String> problemOf(Class<?> payloadClass, PayloadCodec codec) {
        return unreadable.computeIfAbsent(
                new Use(codec, payloadClass),
                use -> codec.introspection().flatMap(known -> Readability.problem(payloadClass, known)));
    }

    private static IllegalArgumentException refusal(Class<?> type, String why) {
        return new IllegalArgumentException("This " + type.getName() + " would not arrive as it is published. " + why);
    }
}
