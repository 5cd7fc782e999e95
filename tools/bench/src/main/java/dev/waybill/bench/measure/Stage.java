package dev.waybill.bench.measure;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.jvm.Jvms;
import java.util.function.BiConsumer;

/**
 * What a run is given.
 *
 * @param settings hears how each contender says it is set up
 */
public record Stage(Arena arena, Size size, Jvms jvms, Threads threads, BiConsumer<Entrant, String> settings) {

    /** How many listener threads a peer gets, with events as they come and with a backlog. */
    public record Threads(int live, int backlog) {}
}
