package dev.waybill.contract;

import dev.waybill.Relay;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import java.util.List;

/** For tests of a relay named r. */
abstract class RelayContract extends Contract {

    final MemoryBroker broker = new MemoryBroker();

    Relay relay() {
        return Relay.named("r").types(TYPE).to(broker);
    }

    /** The broker refuses events whose ids start with "bad". */
    void refuseBad(boolean permanent) {
        Receipt refused = new Receipt.Refused(new IllegalStateException("too large"), permanent);
        broker.answer = event -> event.id().startsWith("bad") ? refused : Receipt.CONFIRMED;
    }

    void awaitSentOnceInOrder(int count) {
        broker.await(count);
        awaitRest();
        broker.assertOnceInOrder(count);
    }

    List<String> sentAtRest() {
        awaitRest();
        return broker.ids();
    }

    static Status.Subscription status(Waybill waybill) {
        return waybill.operations().status().subscriptions().stream()
                .filter(each -> each.name().equals("r"))
                .findFirst()
                .orElseThrow();
    }
}
