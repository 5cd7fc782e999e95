package dev.waybill.crashtest.workload;

import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.spi.Source;
import java.util.List;

/** A real broker's consumer, which now and then is told that a commit failed when it did not. */
record WatchedSource(Source broker, Stage stage, Mishaps mishaps) implements Source {

    @Override
    public void start(Intake intake) {
        broker.start(messages -> {
            List<Intake.Outcome> outcomes = intake.accept(messages);
            if (outcomes.contains(Intake.Outcome.DUPLICATE)) {
                stage.did("inboxBatchesWithRepeats");
            }
            if (outcomes.contains(Intake.Outcome.STORED)) {
                stage.pass(Window.BEFORE_ACK);
            }
            if (mishaps.happens(200, "inboxFailures")) {
                throw new WaybillException("A planned failure after the commit.");
            }
            return outcomes;
        });
    }

    @Override
    public void check() throws Exception {
        broker.check();
    }

    @Override
    public List<String> problems() {
        return broker.problems();
    }

    @Override
    public void close() {
        broker.close();
    }
}
