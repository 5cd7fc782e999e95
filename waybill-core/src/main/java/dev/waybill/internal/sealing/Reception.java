package dev.waybill.internal.sealing;

import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.spi.PayloadCodec;
import java.util.Optional;

/** What stands between a stored event and a subscription. */
public record Reception(Protection protection, PayloadCodec codec, Observers observers) {

    /** For one transaction of a listener, or one external call. */
    public Handover handOverTo(Subscription subscription) {
        return new Handover(this, subscription);
    }

    /** Why an event may not be relayed, if it may not. It stays sealed. */
    public Optional<String> problem(StoredEvent event) {
        return new Opening(protection, event).problemWhileSealed();
    }
}
