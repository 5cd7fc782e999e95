package dev.waybill.internal.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EndpointDisabled;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.TenantMark;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The events that Waybill itself publishes about an endpoint, under the endpoint's tenant. */
public final class EndpointEvents {

    public static final String TEST = "waybill.endpoint.test";

    private EndpointEvents() {}

    /** No pattern of an endpoint's matches these. */
    public static boolean isOwn(String type) {
        return type.equals(TEST) || type.equals(EndpointDisabled.TYPE);
    }

    public static boolean isTestOf(long endpoint, StoredEvent event) {
        return event.type().equals(TEST)
                && !event.incoming()
                && new String(event.payload(), UTF_8).contains(EndpointRow.nameOf(endpoint));
    }

    public static void disabled(Store store, Connection connection, EndpointRow endpoint, String reason)
            throws SQLException {
        Map<String, String> payload = Map.of(
                "endpoint", endpoint.name(),
                "subscription", endpoint.subscription(),
                "url", endpoint.url(),
                "reason", reason);
        publish(store, connection, endpoint, EndpointDisabled.TYPE, payload);
    }

    static String test(Store store, Connection connection, EndpointRow endpoint) throws SQLException {
        return publish(store, connection, endpoint, TEST, Map.of("endpoint", endpoint.name()));
    }

    private static String publish(
            Store store, Connection connection, EndpointRow endpoint, String type, Map<String, String> payload)
            throws SQLException {
        OutgoingEvent event = new OutgoingEvent(
                UUID.randomUUID().toString(),
                /* ownId= */ false,
                "/waybill/endpoints",
                type,
                /* key= */ null,
                /* time= */ null,
                "application/json",
                /* headers= */ null,
                Json.writeAscii(new TreeMap<>(payload)).getBytes(UTF_8),
                /* dueAt= */ null,
                /* delay= */ null,
                /* incoming= */ false,
                /* senderVersion= */ null,
                // It has nothing to seal, by any revision of the sealed types.
                Long.MAX_VALUE,
                List.of());
        List<OutgoingEvent> marked = List.of(event.marked(TenantMark.of(endpoint.tenant())));
        if (store.publishing().append(connection, marked).isEmpty()) {
            throw new SQLException("The transaction is read-only.");
        }
        return event.id();
    }
}
