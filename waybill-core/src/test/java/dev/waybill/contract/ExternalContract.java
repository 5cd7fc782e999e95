package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.testing.Wait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** For tests of an external listener named x. */
abstract class ExternalContract extends Contract {

    final List<ExternalEvent<byte[]>> calls = Collections.synchronizedList(new ArrayList<>());

    ExternalListener calling() {
        return calling(event -> {});
    }

    /** Notes each call, and then does something more. */
    ExternalListener calling(ExternalListener.Call<byte[]> afterwards) {
        return ExternalListener.named("x").on(TYPE, byte[].class, event -> {
            calls.add(event);
            afterwards.handle(event);
        });
    }

    List<String> called() {
        return List.copyOf(calls).stream().map(ExternalEvent::id).toList();
    }

    void awaitDone(int count) {
        Wait.untilAsserted(
                () -> assertThat(db.number("SELECT count(*) FROM waybill_claim WHERE consumer LIKE 'listener:%'"))
                        .isEqualTo(count));
    }
}
