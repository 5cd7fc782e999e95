package dev.waybill.bench.measure;

import static dev.waybill.bench.contenders.Entrant.DB_SCHEDULER;
import static dev.waybill.bench.contenders.Entrant.FLOOR;
import static dev.waybill.bench.contenders.Entrant.FLOOR_SEPARATE;
import static dev.waybill.bench.contenders.Entrant.GRUELBOX;
import static dev.waybill.bench.contenders.Entrant.MODULITH;
import static dev.waybill.bench.contenders.Entrant.NAMASTACK;
import static dev.waybill.bench.contenders.Entrant.NAMASTACK_1MS;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_BATCH;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_GROUPED;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Payment.Shape;
import java.util.List;
import java.util.stream.Stream;

/** Waybill beside its floors and its peers. */
public final class Comparison {

    private static final Job CONTENDED = new Job(Shape.USUAL, true, 1);

    private static final Job HOT_KEY = Job.USUAL.withShape(1, Shape.USUAL.bytes());
    private static final List<Entrant> PEERS = List.of(GRUELBOX, NAMASTACK, MODULITH, DB_SCHEDULER);

    private Comparison() {}

    /** If brief, without the peers' runs that no ratio needs. */
    public static List<Measure> measures(boolean brief) {
        List<Entrant> extra = brief ? List.of() : PEERS;
        return List.of(
                each("publish", (race, size) -> race.publish(size.events()), extra, FLOOR, WAYBILL_DEFAULT),
                each(
                        "sustained",
                        (race, size) -> race.sustained(Job.USUAL, size.events()),
                        PEERS,
                        FLOOR,
                        FLOOR_SEPARATE,
                        WAYBILL_DEFAULT,
                        WAYBILL_GROUPED),
                new Measure(
                        "drain",
                        Rounds.EACH,
                        and(PEERS, FLOOR, WAYBILL_DEFAULT, WAYBILL_GROUPED, WAYBILL_BATCH)
                                .map(Comparison::drain)
                                .toList()),
                each(
                        "hot-key",
                        (race, size) -> race.sustained(HOT_KEY, size.events() / 2),
                        List.of(NAMASTACK),
                        WAYBILL_GROUPED),
                each(
                        "contended",
                        (race, size) -> race.sustained(CONTENDED, size.events() / 2),
                        extra,
                        WAYBILL_DEFAULT,
                        WAYBILL_GROUPED),
                each(
                        "latency",
                        (race, size) -> race.latency(size.paced()),
                        brief ? List.of(GRUELBOX, MODULITH, DB_SCHEDULER) : PEERS,
                        WAYBILL_DEFAULT,
                        NAMASTACK_1MS),
                new Measure(
                        "snapshot",
                        Rounds.ONCE,
                        List.of(Trial.of(WAYBILL_GROUPED, (race, size) -> race.underSnapshot(size.snapshot())))));
    }

    /** Those who commit many events at once get the larger backlog, or their run would be over in a moment. */
    public static Trial drain(Entrant entrant) {
        boolean many = entrant == FLOOR || entrant == WAYBILL_GROUPED || entrant == WAYBILL_BATCH;
        return Trial.of(entrant, (race, size) -> race.drain(many ? size.backlog() : size.events()));
    }

    private static Measure each(String name, Trial.Heat heat, List<Entrant> peers, Entrant... first) {
        return new Measure(
                name,
                Rounds.EACH,
                and(peers, first).map(entrant -> Trial.of(entrant, heat)).toList());
    }

    private static Stream<Entrant> and(List<Entrant> peers, Entrant... first) {
        return Stream.concat(Stream.of(first), peers.stream());
    }
}
