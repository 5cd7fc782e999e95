package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Inbox;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import org.junit.jupiter.api.Test;

/** A payload that fits only until its values are sealed. */
class SealedSizeTest extends Nodes {

    private static final String MANY = "[" + "1,".repeat(499_999) + "1]";

    @Test
    void itIsRefusedBeforeAnyValueIsSealed() {
        Waybill node = start(builder ->
                builder.inbox(Inbox.named("in")).schemas(schemas(Shorthand.json("{'items':{MARK}}"), keyring)));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(node, NewEvent.json(ISSUED, MANY)))
                .withMessageContainingAll("takes at least 26500001 bytes", "the limit is 1048576");
        assertThat(node.intake("in").accept(message("1", "k", MANY))).isEqualTo(Intake.Outcome.SET_ASIDE);
        assertThat(node.operations().setAside(0, 1).get(0).reason()).contains("takes at least");
    }

    @Test
    void oneThatFitsIsNot() {
        Waybill node = start(builder -> builder.schemas(schemas(Shorthand.json("{'items':{MARK}}"), keyring))
                .listener(reader()));
        String most = "[" + "1,".repeat(15_999) + "1]";

        publish(node, NewEvent.json(ISSUED, most));

        awaitReceived(most);
    }
}
