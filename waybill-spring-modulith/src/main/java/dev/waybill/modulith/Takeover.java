package dev.waybill.modulith;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.internal.StartersNode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.modulith.events.ExternalizationMode;

/**
 * Decides once, for each broker, whether Waybill or Modulith gets its new events.
 *
 * <p>It does not set Modulith's mode to {@code outbox}. That would remove Modulith's listeners for all brokers, before it
 * is known whether there is a node, and with them the only way to resubmit its incomplete publications.
 */
final class Takeover implements SmartInitializingSingleton, AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Takeover.class);

    private final ConfigurableApplicationContext context;
    private final Map<Transport, Optional<Broker>> brokers = new ConcurrentHashMap<>();
    private @Nullable Set<Transport> taken;

    Takeover(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** Those that the application uses. */
    List<Transport> transports() {
        return Arrays.stream(Transport.values())
                .filter(transport -> context.containsLocalBean(transport.configurationBean))
                .toList();
    }

    Optional<Broker> broker(Transport transport) {
        return brokers.computeIfAbsent(transport, first -> first.broker(context));
    }

    /** The first call starts the recording, so Modulith's listener is never muted before that. */
    synchronized Set<Transport> taken() {
        if (taken == null) {
            Map<Transport, Broker> chosen = choose();
            if (!chosen.isEmpty()) {
                context.addApplicationListener(new Recorder(chosen, context));
                log.info(
                        "Waybill is the outbox for the events that Spring Modulith externalizes to {}.",
                        chosen.keySet());
            }
            taken = chosen.keySet();
        }
        return taken;
    }

    @Override
    public void afterSingletonsInstantiated() {
        taken();
    }

    @Override
    public void close() {
        brokers.values().forEach(broker -> broker.ifPresent(Broker::close));
    }

    private Map<Transport, Broker> choose() {
        Map<Transport, Broker> chosen = new EnumMap<>(Transport.class);
        String mode = context.getEnvironment().getProperty(ExternalizationMode.PROPERTY);
        boolean outboxMode = "outbox".equalsIgnoreCase(mode);
        boolean otherOutbox =
                modulithBeans("(namastack|jobrunr)\\..*").findAny().isPresent();
        if (outboxMode ? otherOutbox : mode != null) {
            return chosen;
        }
        for (Transport transport : transports()) {
            String obstacle = obstacle(transport, outboxMode);
            if (obstacle == null) {
                chosen.put(transport, broker(transport).orElseThrow());
            } else if (outboxMode) {
                throw unsent(transport + ", because " + obstacle);
            } else {
                log.warn(
                        "Spring Modulith sends its events to {} itself, in no order, because {}.", transport, obstacle);
            }
        }
        if (outboxMode) {
            modulithBeans("(?!kafka|amqp)\\w+\\.\\w+EventExternalizerConfiguration")
                    .findAny()
                    .ifPresent(other -> {
                        throw unsent("the broker of " + other + ", because Waybill has only Kafka and RabbitMQ");
                    });
        }
        return chosen;
    }

    private @Nullable String obstacle(Transport transport, boolean outboxMode) {
        // The bean may be lazy, and until it is made there is no node.
        context.getBeansOfType(Waybill.class);
        if (context.getBeanProvider(StartersNode.class).stream().noneMatch(StartersNode::hasTables)) {
            return "Waybill is turned off, in memory, or replaced by another bean";
        }
        if (!outboxMode && !context.containsLocalBean(transport.listenerBean)) {
            return "Waybill does not know this version of Modulith";
        }
        return broker(transport).isEmpty() ? "its template is a mock, or chooses among several clusters" : null;
    }

    /** Spring names the bean of an auto-configuration after its class. */
    private Stream<String> modulithBeans(String pattern) {
        return Arrays.stream(context.getBeanDefinitionNames())
                .filter(name -> name.startsWith(Transport.MODULITH)
                        && name.substring(Transport.MODULITH.length()).matches(pattern));
    }

    private static SetupException unsent(String whereAndWhy) {
        return new SetupException("Nothing would send Spring Modulith's events to " + whereAndWhy + ". Remove "
                + ExternalizationMode.PROPERTY + ", which Waybill does not need, and Modulith will send those itself.");
    }
}
