package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.Intake;
import dev.waybill.spi.Checkpoints;
import dev.waybill.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CheckpointsTest extends Contract {

    @Test
    void theyOutliveTheirNodeAndBelongToOneInbox() {
        String name = "t".repeat(300);
        Checkpoints first = checkpointsOf("in");
        first.save(Map.of(name, 7L, "zero", 0L));
        first.save(Map.of(name, 5L));

        Checkpoints later = checkpointsOf("in");

        assertThat(later.find(name)).hasValue(5);
        assertThat(later.find("zero")).hasValue(0);
        assertThat(later.find("Zero")).isEmpty();
        assertThat(checkpointsOf("i".repeat(255)).find(name)).isEmpty();
    }

    private Checkpoints checkpointsOf(String inbox) {
        CompletableFuture<Checkpoints> given = new CompletableFuture<>();
        start(node().inbox(Inbox.named(inbox).from(new Source() {
            @Override
            public void start(Intake intake) {
                throw new AssertionError("The node gave no checkpoints.");
            }

            @Override
            public void start(Intake intake, Checkpoints checkpoints) {
                given.complete(checkpoints);
            }

            @Override
            public void check() {}

            @Override
            public List<String> problems() {
                return List.of();
            }

            @Override
            public void close() {}
        })));
        return given.join();
    }
}
