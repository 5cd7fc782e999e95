package dev.waybill.internal.sealing;

import dev.waybill.Event;
import dev.waybill.SealException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.background.Redacted;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.KeyStoreDown;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.spi.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives events to a listener, and remembers which sensitive values it has seen. It is for one thread. */
public final class Invocation {

    /** A stored event, and which attempt this is. */
    public record Parcel(StoredEvent event, int attempt) {}

    /** The listener's part. */
    public interface Use<T, R> {
        R with(List<ReceivedEvent<T>> events) throws Exception;
    }

    private final DeliveryPipeline pipeline;
    private final Subscription subscription;
    private final List<byte[]> seen = new ArrayList<>();
    private final List<ReceivedEvent<?>> given = new ArrayList<>();

    /** Waybill's own, which names keys and paths and quotes nothing. */
    private @Nullable RuntimeException refusal;

    Invocation(DeliveryPipeline pipeline, Subscription subscription) {
        this.pipeline = pipeline;
        this.subscription = subscription;
    }

    /** Opens, validates and decodes the events, and uses them inside the observers' scopes. */
    public <T, R> R give(List<Parcel> parcels, Class<T> payloadClass, Keys.Held held, Use<T, R> use) throws Exception {
        try (Observer.Scope scope = pipeline.observers().calling(subscription.name(), () -> asStored(parcels))) {
            try {
                List<ReceivedEvent<T>> events = new ArrayList<>(parcels.size());
                for (Parcel parcel : parcels) {
                    events.add(ReceivedEvent.of(
                            shown(parcel), decode(parcel.event(), payloadClass, held), parcel.attempt()));
                }
                given.addAll(events);
                return use.with(events);
            } catch (Exception | Error e) {
                scope.threw(redacted(e));
                throw e;
            }
        }
    }

    Optional<String> misfit(StoredEvent event, Keys.Held held) {
        Routes.Matching route = subscription.routes().find(event.type());
        try {
            if (route != null) {
                decode(event, route.payloadClass(), held);
            }
            return Optional.empty();
        } catch (KeyStoreDown e) {
            throw e;
        } catch (RuntimeException e) {
            return Optional.of(ErrorText.brief(redacted(e)));
        }
    }

    /** Every error from the listener, or from its commit, passes through here before it is stored or logged. */
    public Throwable redacted(Throwable error) {
        if (error instanceof Redacted || error.equals(refusal)) {
            return error;
        }
        List<String> sensitive = new ArrayList<>();
        seen.forEach(json -> sensitive.addAll(JsonWalk.texts(json)));
        // A custom deserialiser can fill a marked component from anywhere.
        given.forEach(event -> MarkedValues.in(event.payload()).stream()
                .filter(marked -> marked.value() instanceof CharSequence || marked.value() instanceof Number)
                .forEach(marked -> sensitive.add(marked.value().toString())));
        return seen.isEmpty() && sensitive.isEmpty() ? error : new Redacted(error, sensitive);
    }

    private <T> T decode(StoredEvent event, Class<T> payloadClass, Keys.Held held) {
        return pipeline.payloads().decode(event, payloadOf(event, held), payloadClass);
    }

    private byte[] payloadOf(StoredEvent event, Keys.Held held) {
        Opening opening = new Opening(pipeline.protection(), event);
        if (subscription.terms().keepSealed()) {
            opening.problemWhileSealed().ifPresent(problem -> {
                throw new InvalidPayload(problem);
            });
            return event.payload();
        }
        try {
            return opening.open(seen, held);
        } catch (InvalidPayload | SealException | KeyStoreDown e) {
            refusal = e;
            throw e;
        }
    }

    private List<Event<byte[]>> asStored(List<Parcel> parcels) {
        return parcels.stream()
                .map(parcel -> ReceivedEvent.raw(shown(parcel), parcel.attempt()))
                .toList();
    }

    private StoredEvent shown(Parcel parcel) {
        return pipeline.tenancy().shown(parcel.event());
    }
}
