package dev.waybill.bench.measure;

import java.util.List;

/** One kind of work, and those who are timed at it. */
public record Measure(String name, Rounds rounds, List<Trial> trials) {

    public enum Rounds {
        EACH,
        /** It takes too long to repeat. */
        ONCE,
        /** In each round, but only if {@code --only} names it. */
        WHEN_NAMED;

        /** For a measure that {@code --quick} leaves out. */
        public Rounds unless(boolean brief) {
            return brief ? WHEN_NAMED : this;
        }
    }

    /** What {@code --only} calls it, and others like it. */
    public String family() {
        return name.replaceFirst(" .*", "");
    }
}
