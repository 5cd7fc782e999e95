package dev.waybill.rabbitmq;

import static dev.waybill.rabbitmq.Checks.required;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a broker. It holds no connection: each destination and source makes its own. It is immutable: use what
 * each call returns.
 */
public final class RabbitMq {

    /** The most that any broker allows. A message above the client's limit would stop its queue for good. */
    private static final int MAX_INBOUND_BYTES = (512 << 20) + 1;

    private final ConnectionFactory factory;
    private final @Nullable BrokerUri uri;

    private RabbitMq(ConnectionFactory factory, @Nullable BrokerUri uri) {
        this.factory = factory;
        this.uri = uri;
    }

    /**
     * The broker at {@code amqp://user:password@host:5672/vhost}, where all but the host is optional. Several hosts,
     * joined by commas, are tried in random order. With {@code amqps://} the connection uses TLS and trusts what the
     * JVM trusts.
     */
    public static RabbitMq at(String uri) {
        BrokerUri parsed = BrokerUri.parse(uri);
        ConnectionFactory factory = new ConnectionFactory();
        factory.setVirtualHost(parsed.virtualHost());
        if (parsed.user() != null) {
            factory.setUsername(parsed.user());
        }
        if (parsed.password() != null) {
            factory.setPassword(parsed.password());
        }
        factory.setRequestedHeartbeat(10);
        factory.setConnectionTimeout(5_000);
        factory.setChannelRpcTimeout(30_000);
        factory.setThreadFactory(Line.daemons("client"));
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
                // The relay or the source reports it, once for the whole outage.
            }
        });
        RabbitMq broker = new RabbitMq(factory, parsed);
        return parsed.secure() ? broker.tls(Tls.defaults()) : broker;
    }

    /**
     * The broker that a copy of this factory connects to. Waybill does its own recovery, and turns the copy's off. It
     * also lifts the copy's limit on the size of an incoming message.
     */
    public static RabbitMq using(ConnectionFactory factory) {
        return new RabbitMq(required("connection factory", factory).clone(), null);
    }

    /** Replaces the URI's user. The default is {@code guest}. */
    public RabbitMq user(String user) {
        return with(copy -> copy.setUsername(required("user", user)));
    }

    /** Replaces the URI's password, and needs no percent-encoding. The default is {@code guest}. */
    public RabbitMq password(String password) {
        return with(copy -> copy.setPassword(required("password", password)));
    }

    /** Whom to trust and which certificate to show, for an {@code amqps://} URI. The host's name is always verified. */
    public RabbitMq tls(Tls tls) {
        if (uri == null) {
            throw new IllegalArgumentException("A connection factory brings its own TLS settings. Set them there.");
        }
        if (!uri.secure()) {
            throw new IllegalArgumentException("There are TLS settings for " + uri + ". Begin the URI with amqps://.");
        }
        return with(copy -> {
            copy.useSslProtocol(required("TLS settings", tls).context());
            copy.enableHostnameVerification();
        });
    }

    /**
     * A connection counts as dead after about two silent heartbeats. The default is 10 s. A long one leaves an inbox
     * waiting on a dead network; a short one drops connections during a pause of the JVM.
     */
    public RabbitMq heartbeat(Duration interval) {
        int seconds = Checks.between(
                "heartbeat in seconds", required("heartbeat", interval).toSeconds(), 1, 65_535);
        return with(copy -> copy.setRequestedHeartbeat(seconds));
    }

    /**
     * Sends to an exchange that exists, with the event's type as the routing key.
     *
     * @param exchange a {@link dev.waybill.spi.NameTemplate}; empty for the default exchange
     */
    public RabbitDestination toExchange(String exchange) {
        return new RabbitDestination(this, Routing.exchange(exchange));
    }

    /** Declares so many queues, and exchanges to route to them, and sends each key's events to one of them. */
    public RabbitDestination toPartitions(String name, int count) {
        return new RabbitDestination(this, Routing.partitioned(new Partitions(name, count)));
    }

    /** Reads queues that exist. One node reads each at a time, and the others stand by. */
    public RabbitSource fromQueues(String... queues) {
        return RabbitSource.ofQueues(this, required("list of queues", queues));
    }

    /** Declares what {@link #toPartitions} does, and reads all of its queues. */
    public RabbitSource fromPartitions(String name, int count) {
        return RabbitSource.ofPartitions(this, new Partitions(name, count));
    }

    /** Without the user and the password. */
    @Override
    public String toString() {
        return "RabbitMQ at " + (uri == null ? factory.getHost() + ":" + factory.getPort() : uri);
    }

    /** A connection that is not open yet, under the name that the broker shows for it. */
    Line line(String name) {
        List<Address> hosts = uri == null ? List.of() : uri.hosts();
        ConnectionFactory copy = factory.clone();
        copy.setMaxInboundMessageBodySize(MAX_INBOUND_BYTES);
        return new Line(copy, hosts, "waybill " + name);
    }

    private RabbitMq with(Consumer<ConnectionFactory> change) {
        ConnectionFactory copy = factory.clone();
        change.accept(copy);
        return new RabbitMq(copy, uri);
    }
}
