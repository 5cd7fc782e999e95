/** {@link dev.waybill.webhook.Webhook} sends, and {@link dev.waybill.webhook.WebhookVerifier} receives. */
@NullMarked
package dev.waybill.webhook;

import org.jspecify.annotations.NullMarked;
