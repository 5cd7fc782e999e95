package dev.waybill.transport.rabbitmq;

import com.rabbitmq.client.Delivery;
import dev.waybill.transport.FarSide.Arrival;
import io.cloudevents.SpecVersion;
import io.cloudevents.core.data.BytesCloudEventData;
import io.cloudevents.core.message.impl.BaseGenericBinaryMessageReaderImpl;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The SDK's binary-mode reader, told where the AMQP binding puts things. The SDK does the parsing and checking. */
final class SdkReader extends BaseGenericBinaryMessageReaderImpl<String, String> {

    private static final String PREFIX = "cloudEvents:";
    private static final String CONTENT_TYPE = "content-type";

    private final Map<String, String> headers;

    private SdkReader(Map<String, String> headers, byte[] body) {
        super(SpecVersion.parse(headers.get(PREFIX + "specversion")), BytesCloudEventData.wrap(body));
        this.headers = headers;
    }

    static Arrival read(Delivery delivery) {
        Map<String, String> headers = new HashMap<>();
        delivery.getProperties().getHeaders().forEach((name, value) -> headers.put(name, value.toString()));
        headers.put(CONTENT_TYPE, delivery.getProperties().getContentType());
        return new Arrival(new SdkReader(headers, delivery.getBody()).toEvent(), headers);
    }

    @Override
    protected boolean isContentTypeHeader(String name) {
        return name.equals(CONTENT_TYPE);
    }

    @Override
    protected boolean isCloudEventsHeader(String name) {
        return name.startsWith(PREFIX);
    }

    @Override
    protected String toCloudEventsKey(String name) {
        return name.substring(PREFIX.length());
    }

    @Override
    protected void forEachHeader(BiConsumer<String, String> action) {
        headers.forEach(action);
    }

    @Override
    protected String toCloudEventsValue(String value) {
        return value;
    }
}
