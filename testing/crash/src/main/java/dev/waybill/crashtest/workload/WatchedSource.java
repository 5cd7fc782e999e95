package dev.waybill.crashtest.workload;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.spi.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real broker's consumer, which now and then is told that a commit failed when it did not. */
record WatchedSource(Source broker, Stage stage, Mishaps mishaps) implements Source {

    @Override
    public void start(Intake intake) {
        broker.start(messages -> {
            List<Intake.Outcome> outcomes =
                    intake.accept(messages.stream().map(WatchedSource::stamped).toList());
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

    /** Billing cannot open a message's values before it has the message. */
    private static IncomingMessage stamped(IncomingMessage message) {
        if (message.problem() != null) {
            return message;
        }
        Map<String, String> headers = new HashMap<>(message.headers());
        headers.put(Readings.ARRIVED, Long.toString(SharedClock.nanos()));
        return IncomingMessage.of(message.attributes(), headers, message.contentType(), message.body());
    }
}
