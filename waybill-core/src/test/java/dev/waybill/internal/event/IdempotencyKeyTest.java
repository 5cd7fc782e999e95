package dev.waybill.internal.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.StoredEvent;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class IdempotencyKeyTest {

    /** With another key, a retry after an upgrade would pay twice. This is the version 3 UUID of "7\0/shop\0é-1". */
    @Test
    void itIsMadeAsTheFirstReleaseMadeIt() {
        byte[] payload = {};
        StoredEvent stored = new StoredEvent(
                1, "é-1", "/shop", "a.b", null, 0, Instant.EPOCH, "text/plain", null, payload, false, null);

        assertThat(ReceivedEvent.of(stored, payload, 1).forExternal(7, false).idempotencyKey())
                .isEqualTo("e54f526f-3c5d-380d-ae44-d78b49460137");
    }
}
