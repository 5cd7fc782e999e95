package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Publishes a relay's events as persistent, mandatory messages, and reports each as done once the broker has confirmed
 * it. It opens a connection for each lane that is sending.
 */
public final class RabbitDestination implements Destination {

    /** Left over to answer in, so that the confirms that did come are not lost to an overrun. */
    private static final long MARGIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final RabbitMq broker;
    private final Routing routing;
    private final Publishers publishers;

    /** Connecting and writing can hang in ways that no interrupt ends, so the caller only ever waits. */
    private final ExecutorService writers = Executors.newCachedThreadPool(Line.daemons("writer"));

    RabbitDestination(RabbitMq broker, Routing routing) {
        this.broker = broker;
        this.routing = routing;
        this.publishers = new Publishers(() -> new Publisher(broker.line("relay"), routing));
    }

    /**
     * Returns a destination like this one with another routing key.
     *
     * @param template a {@link dev.waybill.spi.NameTemplate}; the default is {@code {type}}
     */
    public RabbitDestination routingKey(String template) {
        return new RabbitDestination(broker, routing.withRoutingKey(template));
    }

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        long end = System.nanoTime() + deadline.toNanos() - Math.min(MARGIN_NANOS, deadline.toNanos() / 5);
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        List<Outgoing> batch = new ArrayList<>();
        for (Event<byte[]> event : events) {
            try {
                Outgoing message = Outgoing.of(event, routing);
                batch.add(message);
                receipts.add(message.receipt());
            } catch (IllegalArgumentException e) {
                receipts.add(CompletableFuture.completedFuture(new Receipt.Refused(e, true)));
            }
        }
        try {
            publish(batch, end);
        } catch (IOException e) {
            Receipt unconfirmed = new Receipt.Unconfirmed(Faults.at(broker, e));
            receipts.forEach(receipt -> receipt.complete(unconfirmed));
        }
        return receipts.stream().map(CompletableFuture::join).toList();
    }

    /** Connects, and looks for the exchange if its name is fixed. It declares nothing. */
    @Override
    public void check() throws IOException {
        try (Line line = broker.line("check")) {
            Channel channel = line.newChannel();
            Partitions partitions = routing.partitions();
            String exchange = routing.exchange().toString();
            if (partitions != null) {
                partitions.requireNoMore(line);
            } else if (routing.exchange().isConstant() && !exchange.isEmpty()) {
                channel.exchangeDeclarePassive(exchange);
            }
        } catch (IOException | ShutdownSignalException e) {
            throw Faults.at(broker, e);
        }
    }

    @Override
    public void close() {
        publishers.close();
        writers.shutdownNow();
    }

    @Override
    public String toString() {
        return "the exchange \"" + routing.exchange() + "\" of " + broker;
    }

    private void publish(List<Outgoing> batch, long end) throws IOException {
        Publisher publisher = publishers.take();
        boolean sound = false;
        try {
            Future<?> work = writers.submit(() -> {
                publisher.publish(batch);
                return null;
            });
            work.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
            // Lost partitions are declared again by the next connection.
            sound = batch.stream().noneMatch(message -> message.receipt().join() instanceof Receipt.Unconfirmed);
        } catch (ExecutionException e) {
            throw new IOException(null, e.getCause());
        } catch (TimeoutException e) {
            String alarm = publisher.line().alarm();
            throw alarm == null ? new IOException("The broker did not answer in time.") : Publishers.blockedBy(alarm);
        } catch (RejectedExecutionException e) {
            throw new IOException("The destination is closed.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("The wait for the broker was interrupted.", e);
        } finally {
            if (sound) {
                publishers.release(publisher);
            } else {
                publishers.discard(publisher);
            }
        }
    }
}
