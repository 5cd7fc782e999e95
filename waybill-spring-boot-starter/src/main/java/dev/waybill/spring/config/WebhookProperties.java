package dev.waybill.spring.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP endpoint that gets signed events.
 *
 * @param url A template, such as https://partner.example/hooks/{type}.
 * @param secret The signing secret, which begins with whsec_. To rotate, list the old and the new.
 * @param headers Headers for every request.
 * @param includeBaggage Whether to also send an event's trace baggage.
 */
record WebhookProperties(
        @Nullable String url,
        List<String> secret,
        Map<String, String> headers,
        boolean includeBaggage,
        @Nullable TlsProperties tls) {}
