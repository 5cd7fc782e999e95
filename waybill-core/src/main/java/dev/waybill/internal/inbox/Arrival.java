package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.sealing.NoKeys;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.sealing.SensitiveKey;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.subjects.KeyStoreDown;
import dev.waybill.internal.subjects.Keys;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message, read and sealed as far as it can be.
 *
 * @param event null if it could not be read
 * @param reason why it is to be set aside, or null
 * @param secret text that must not be kept with it
 */
record Arrival(
        IncomingMessage message,
        @Nullable OutgoingEvent event,
        @Nullable String reason,
        @Nullable String secret) {

    static Arrival of(
            InboxSettings inbox,
            IncomingMessage given,
            int maxPayloadBytes,
            PublishPipeline publishPipeline,
            Keys.Held held) {
        // One that is taken in may have been set aside with its HTTP headers unread.
        IncomingMessage message = HttpBinding.read(inbox, given);
        try {
            OutgoingEvent event = publishPipeline.admit(Reading.of(inbox, message, maxPayloadBytes), held);
            String tooLarge = event.payload().length <= maxPayloadBytes
                    ? null
                    : "Sealed, the body takes " + event.payload().length + " bytes and the limit is " + maxPayloadBytes
                            + ". Raise maxPayloadBytes, or have the sender send less.";
            return new Arrival(message, event, tooLarge, null);
        } catch (SensitiveKey e) {
            return new Arrival(message, null, e.getMessage(), e.key());
        } catch (IllegalArgumentException e) {
            return new Arrival(message, null, Objects.requireNonNullElse(e.getMessage(), "It cannot be read."), null);
        } catch (NoKeys | KeyStoreDown e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            // Thrown on, it would have the message delivered again for ever.
            return new Arrival(message, null, "It cannot be read: " + ErrorText.brief(e), null);
        }
    }
}
