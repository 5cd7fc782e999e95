package dev.waybill.dashboard.internal.views;

import dev.waybill.IncomingMessage;
import dev.waybill.SetAside;
import dev.waybill.dashboard.internal.show.Payload;
import dev.waybill.internal.fields.Credentials;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A message that was set aside, as it came.
 *
 * @param whyNotTakeIn null if it can be taken in here
 */
public record MessageDetail(
        SetAside message,
        @Nullable String contentType,
        Map<String, String> attributes,
        Map<String, String> headers,
        Payload body,
        @Nullable String whyNotTakeIn) {
    public static MessageDetail read(Visit visit) {
        long id = visit.params().requiredNumber("id");
        IncomingMessage content = visit.message(id);
        return new MessageDetail(
                visit.setAside(id),
                content.contentType(),
                new TreeMap<>(content.attributes()),
                Credentials.hidden(content.headers()),
                Payload.of(content.body()),
                visit.operations().whyNotTakeIn(id).orElse(null));
    }
}
