package dev.waybill;

import dev.waybill.spi.InternalApi;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Customers' webhook endpoints, and the log of what was sent to them. A {@link Relay} that goes {@linkplain
 * Relay#to(dev.waybill.spi.EndpointTransport) to endpoints} delivers to them.
 *
 * <p>An id that no endpoint of the tenant has is an {@link IllegalArgumentException}, as another tenant's is. Limits are
 * from 1 to 1,000. Only Waybill implements this interface and those that it returns.
 */
public interface Endpoints {

    /** The same, for this tenant's endpoints alone. The empty name stands for those without a tenant. */
    Endpoints forTenant(String tenant);

    /**
     * The same, in the transaction that is open on the connection, which the caller commits. Otherwise a call joins the
     * transaction manager's transaction, or else makes its own. Testing, resending and recovering always make their own.
     */
    Endpoints in(Connection connection);

    /** For the command: the same, with these keys. */
    @InternalApi
    Endpoints withKeyring(Sealer keyring);

    /** Adds an endpoint, which gets the events that are published from now on. The settings must have a URL. */
    Added add(String subscription, EndpointSettings settings);

    /** Changes what the settings give, and keeps the rest. New types hold for new events, and all else for the next call. */
    void change(String id, EndpointSettings settings);

    /** Makes a new secret and returns it. The one before it signs too for the overlap, and any earlier one no longer does. */
    String rotateSecret(String id, Duration overlap);

    /** Stops calling it. Its deliveries are FAILED from now on, and {@link #recover} can send them. */
    void disable(String id, String reason);

    /** Sends it new events again. */
    void enable(String id);

    /** Removes it with its secrets. What it is still owed is never sent. */
    void remove(String id);

    Optional<Endpoint> find(String id);

    /** In the order of their ids, after the given one, or from the first for null. */
    List<Endpoint> list(@Nullable String after, int limit);

    /** Those of the events before a position, newest first. Begin with {@code Long.MAX_VALUE}. */
    List<EndpointDelivery> deliveries(String id, long before, int limit);

    /** One of the endpoint's deliveries. It is an {@link IllegalArgumentException} if there is none, as after pruning. */
    EndpointDelivery delivery(String id, long delivery);

    /** One delivery's attempts, newest first. */
    List<EndpointDelivery.Attempt> attempts(String id, long delivery, int limit);

    /**
     * Publishes an event of the type {@code waybill.endpoint.test}, which only this endpoint is sent, and without waiting
     * for its backoff. Returns the event's id.
     *
     * @throws IllegalStateException if the endpoint is disabled
     */
    String sendTest(String id);

    /**
     * Sends one delivery again, or at once if it is waiting for a retry.
     *
     * @throws IllegalStateException if the endpoint is disabled
     */
    void resend(String id, long delivery);

    /** Enables the endpoint, and sends again each delivery since this time that is FAILED. */
    Recovery recover(String id, Instant since);

    /** Like {@link #recover}, and also sends again what was delivered. */
    Recovery resendAll(String id, Instant since);

    /** A new endpoint. */
    interface Added {

        String id();

        /** What its requests are signed with. Show it to the customer now, since it cannot be read again. */
        String secret();
    }

    /** What a recovery has queued. */
    interface Recovery {

        long deliveries();

        /** Null unless events after the time that was asked for have been pruned. Those up to this time are left out. */
        @Nullable
        Instant prunedUntil();
    }
}
