package dev.waybill.transport;

import dev.waybill.Intake;
import dev.waybill.spi.Source;
import java.util.List;
import java.util.function.UnaryOperator;

/** A real source, with a test's code between it and the real intake. */
public record Tap(Source source, UnaryOperator<Intake> between) implements Source {

    @Override
    public void start(Intake intake) {
        source.start(between.apply(intake));
    }

    @Override
    public void check() throws Exception {
        source.check();
    }

    @Override
    public List<String> problems() {
        return source.problems();
    }

    @Override
    public void close() {
        source.close();
    }
}
