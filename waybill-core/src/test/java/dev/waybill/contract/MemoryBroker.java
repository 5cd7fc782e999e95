package dev.waybill.contract;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** A destination that answers as a test tells it, and keeps what it confirmed. */
public final class MemoryBroker implements Destination {

    static final Receipt DOWN = new Receipt.Unconfirmed(new IOException("Connection refused"));

    interface Answer {
        Receipt to(Event<byte[]> event) throws InterruptedException;
    }

    volatile Answer answer = event -> Receipt.CONFIRMED;
    final Queue<List<Event<byte[]>>> calls = new ConcurrentLinkedQueue<>();
    final Queue<Event<byte[]>> received = new ConcurrentLinkedQueue<>();
    final AtomicInteger closed = new AtomicInteger();

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        calls.add(events);
        List<Receipt> receipts = new ArrayList<>();
        for (Event<byte[]> event : events) {
            try {
                receipts.add(answer.to(event));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            if (receipts.get(receipts.size() - 1) instanceof Receipt.Confirmed) {
                received.add(event);
            }
        }
        return receipts;
    }

    @Override
    public void check() {}

    @Override
    public void close() {
        closed.incrementAndGet();
    }

    public List<String> ids() {
        return received.stream().map(Event::id).toList();
    }

    void confirmAll() {
        answer = event -> Receipt.CONFIRMED;
    }

    long triesOf(String id) {
        return calls.stream()
                .flatMap(List::stream)
                .filter(event -> event.id().equals(id))
                .count();
    }

    public void await(int count) {
        Wait.untilAsserted(() -> assertThat(received.size()).isGreaterThanOrEqualTo(count));
    }

    /** There are so many, each key went 1, 2, 3, and no call had two events of one key. */
    void assertOnceInOrder(int count) {
        assertThat(ids()).hasSize(count).doesNotHaveDuplicates();
        received.stream()
                .filter(event -> event.key() != null)
                .collect(groupingBy(event -> String.valueOf(event.key()), mapping(Event::version, toList())))
                .forEach((key, versions) -> assertThat(versions)
                        .as(key)
                        .isEqualTo(LongStream.rangeClosed(1, versions.size())
                                .boxed()
                                .toList()));
        calls.forEach(call -> assertThat(call.stream().map(Event::key).filter(Objects::nonNull))
                .doesNotHaveDuplicates());
    }
}
