package dev.waybill;

/**
 * The event by which Waybill says that it has disabled an endpoint. It has the endpoint's tenant.
 *
 * @param endpoint the endpoint's id
 * @param url as {@link Endpoint#url} gives it
 * @param reason a sentence that the customer may read
 */
@EventType(EndpointDisabled.TYPE)
public record EndpointDisabled(String endpoint, String subscription, String url, String reason) {

    public static final String TYPE = "waybill.endpoint.disabled";
}
