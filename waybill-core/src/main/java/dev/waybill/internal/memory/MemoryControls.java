package dev.waybill.internal.memory;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.manual.ManualNode;
import dev.waybill.internal.manual.OldPayload;
import dev.waybill.internal.manual.StoredSetback;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Opened;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The controls of an in-memory node. Its relays never run, so that no test reaches a broker. */
public final class MemoryControls implements ManualDelivery.Controls {

    private final List<Subscription> subscriptions;
    private final boolean delivers;
    private final MemoryLog log;
    private final MemoryPublisher publisher;
    private final DeliveryPipeline pipeline;
    private List<MemoryQueue> queues = List.of();
    /** How much of the log the queues have taken in. */
    private int position;

    private boolean delivering;

    public MemoryControls(
            List<Subscription> subscriptions,
            boolean delivers,
            MemoryLog log,
            MemoryPublisher publisher,
            DeliveryPipeline pipeline) {
        this.subscriptions = subscriptions;
        this.delivers = delivers;
        this.log = log;
        this.publisher = publisher;
        this.pipeline = pipeline;
    }

    @Override
    public void empty() {
        log.clear();
        queues = List.of();
        position = 0;
    }

    @Override
    public void reset() {
        empty();
        List<MemoryQueue> all = new ArrayList<>();
        for (Subscription subscription : subscriptions) {
            if (subscription instanceof TransactionalSubscription listener) {
                all.add(new TransactionalQueue(listener, log, publisher, pipeline));
            } else if (subscription instanceof ExternalSubscription listener) {
                all.add(new ExternalQueue(all.size() + 1, listener, log, pipeline));
            }
        }
        queues = delivers ? all : List.of();
    }

    @Override
    public void repeatDeliveries() {
        queues.forEach(queue -> queue.repeats = true);
    }

    @Override
    public void deliver() {
        ManualNode.requireReady(delivering, publisher.isInTransaction());
        int first = position + log.after(position).size();
        delivering = true;
        try {
            for (int generation = 0; runAll(); generation++) {
                List<StoredEvent> latest = log.after(position);
                ManualNode.requireEnd(
                        generation,
                        position + latest.size() - first,
                        () -> latest.stream().map(StoredEvent::type));
            }
        } finally {
            delivering = false;
        }
    }

    @Override
    public void skip(Duration time) {
        ManualNode.requireReady(delivering, publisher.isInTransaction());
        log.skip(time);
        Instant now = log.now();
        for (MemoryQueue queue : queues) {
            queue.owed.forEach(each -> each.ready |= each.due != null && !each.due.isAfter(now));
        }
        deliver();
    }

    @Override
    public String typeOf(Class<?> payloadClass) {
        return pipeline.payloads().types().typeOf(required("payload class", payloadClass));
    }

    @Override
    public <T> List<Event<T>> published(String pattern, Class<T> payloadClass) {
        return decode(publisher.view().after(0), pattern, payloadClass);
    }

    @Override
    public <T> List<Event<T>> scheduled(String pattern, Class<T> payloadClass) {
        return decode(publisher.view().scheduled(), pattern, payloadClass);
    }

    @Override
    public List<String> misfits(String type, int version, byte[] payload) {
        return OldPayload.of(type, version, payload).misfits(subscriptions, pipeline);
    }

    @Override
    public Optional<Duration> nextScheduled() {
        return Optional.ofNullable(log.nextDueIn());
    }

    @Override
    public List<ManualDelivery.Setback> setbacks() {
        record Found(MemoryQueue queue, Owed owed, String error) {}
        Instant now = log.now();
        return queues.stream()
                .flatMap(queue -> queue.owed.stream()
                        .flatMap(each -> Stream.ofNullable(each.error).map(error -> new Found(queue, each, error))))
                .sorted(Comparator.comparingLong(found -> found.owed().event.position()))
                .<ManualDelivery.Setback>map(found -> new StoredSetback(
                        found.queue().subscription.name(),
                        found.queue().paused,
                        ReceivedEvent.raw(found.owed().event),
                        found.owed().attempts,
                        found.error(),
                        found.owed().dueIn(now),
                        found.owed().outage(now)))
                .toList();
    }

    @Override
    public List<ManualDelivery.FailedGroup> takeFailedGroups() {
        return queues.stream()
                .flatMap(queue -> queue instanceof TransactionalQueue listener
                        ? listener.takeFailedGroup().stream()
                        : Stream.empty())
                .toList();
    }

    public List<FailedEvent> failed(String subscription, int limit) {
        return failedIn(subscription)
                .limit(limit)
                .map(each -> each.asFailed(subscription))
                .toList();
    }

    /** False if it is not FAILED. */
    public boolean retry(FailedEvent event) {
        return change(event, Owed::startAfresh);
    }

    /** False if it is not FAILED. */
    public boolean drop(FailedEvent event) {
        return change(event, queueOf(event.subscription()).owed::remove);
    }

    private boolean change(FailedEvent event, Consumer<Owed> change) {
        Optional<Owed> found = failedIn(event.subscription())
                .filter(each -> each.event.position() == event.event().position())
                .findFirst();
        found.ifPresent(change);
        return found.isPresent();
    }

    private Stream<Owed> failedIn(String subscription) {
        return queueOf(subscription).owed.stream().filter(Owed::isFailed);
    }

    private MemoryQueue queueOf(String subscription) {
        return queues.stream()
                .filter(queue -> queue.subscription.allNames().contains(subscription))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "No listener named " + Text.quote(subscription) + " runs in this in-memory Waybill."));
    }

    /** False if no listener had anything to do. */
    private boolean runAll() {
        List<StoredEvent> events = log.after(position);
        position += events.size();
        boolean ran = false;
        for (MemoryQueue queue : queues) {
            queue.takeIn(events);
            ran |= queue.run();
        }
        return ran;
    }

    private <T> List<Event<T>> decode(List<StoredEvent> events, String pattern, Class<T> payloadClass) {
        TypePattern wanted = TypePattern.parse(pattern);
        required("payload class", payloadClass);
        return events.stream()
                .filter(event -> wanted.matches(event.type()))
                .map(event -> Opened.as(payloadClass, event, pipeline))
                .toList();
    }
}
