package dev.waybill.spi;

import dev.waybill.Event;
import dev.waybill.internal.event.WireSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An event as a CloudEvent in binary mode. A transport sends {@link #attributes} under its own prefix, {@link #headers}
 * as they are, {@link Event#contentType} as its content type, and the payload as the body.
 *
 * <p>No header can change what an event is: where one collides with an attribute, or with a header that the transport
 * sets itself, it is left out. A transport gets that by setting its own headers last, ignoring case where it must.
 */
public final class CloudEvents {

    private static final Pattern EXTENSION = Pattern.compile("ce-[a-z0-9]+");
    private static final Pattern RESERVED =
            Pattern.compile("(ce[-_]|cloudevents[_:]).*|content-type", Pattern.CASE_INSENSITIVE);
    private static final Set<String> OWN = Set.of(
            "specversion", "id", "source", "type", "time", "partitionkey", "keyversion", "datacontenttype", "data");

    private CloudEvents() {}

    /**
     * The attributes, without any prefix: {@code specversion}, {@code id}, {@code source}, {@code type}, {@code time},
     * with a key {@code partitionkey} and {@code keyversion}, and with a tenant {@code tenantid}. A header such as
     * {@code ce-subject} becomes a further attribute, but none can name a tenant. A source that is no URI reference is
     * percent-encoded. An event from outside keeps its sender's version, and has a tenant that its inbox did not trust
     * as {@code sendertenantid}.
     */
    public static Map<String, String> attributes(Event<?> event) {
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("specversion", "1.0");
        attributes.put("id", event.id());
        attributes.put("source", WireSource.encode(event.source()));
        attributes.put("type", event.type());
        attributes.put("time", event.time().toString());
        String key = event.key();
        if (key != null) {
            attributes.put("partitionkey", key);
            attributes.put("keyversion", Long.toString(event.senderVersion().orElse(event.version())));
        }
        event.headers().forEach((name, value) -> {
            if (EXTENSION.matcher(name).matches() && !OWN.contains(name.substring(3))) {
                attributes.put(name.substring(3), value);
            }
        });
        String named = attributes.remove("tenantid");
        String passedOn = attributes.remove("sendertenantid");
        String senders = named == null ? passedOn : named;
        String tenant = event.tenant();
        if (tenant != null) {
            attributes.put("tenantid", tenant);
        } else if (event.incoming() && senders != null) {
            // A receiver that trusts this service must not take a stranger's word for its own.
            attributes.put("sendertenantid", senders);
        }
        return attributes;
    }

    /**
     * The event's own headers, such as {@code traceparent}, to send as plain transport headers. It leaves out {@code
     * content-type}, and names that a receiver would take for an attribute.
     */
    public static Map<String, String> headers(Event<?> event) {
        Map<String, String> headers = new LinkedHashMap<>(event.headers());
        headers.keySet().removeIf(name -> RESERVED.matcher(name).matches());
        return headers;
    }
}
