package dev.waybill.bench.measure;

import static dev.waybill.bench.contenders.Entrant.FLOOR;
import static dev.waybill.bench.contenders.Entrant.FLOOR_SEPARATE;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_GROUPED;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.DistantServer;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.work.Job;
import java.util.ArrayList;
import java.util.List;

/** With a millisecond each way to the database, as in a cloud, on one node and on three. */
public final class Distant {

    private Distant() {}

    /** If brief, none of them runs unless it is named. */
    public static List<Measure> measures(boolean brief) {
        return List.of(
                measure(
                        "sustained",
                        Rounds.EACH.unless(brief),
                        (race, size) -> race.sustained(Job.USUAL, size.events() / 2),
                        FLOOR,
                        FLOOR_SEPARATE,
                        WAYBILL_DEFAULT,
                        WAYBILL_GROUPED),
                measure("drain", Rounds.WHEN_NAMED, (race, size) -> race.drain(size.events()), FLOOR, WAYBILL_GROUPED),
                measure(
                        "latency",
                        Rounds.EACH.unless(brief),
                        (race, size) -> race.latencyAndRoundTrip(size.paced() / 2),
                        WAYBILL_DEFAULT));
    }

    private static Measure measure(String name, Rounds rounds, Trial.Heat heat, Entrant... entrants) {
        List<Trial> trials = new ArrayList<>();
        for (Entrant entrant : entrants) {
            trials.add(trial(entrant, 1, heat));
            if (entrant.isWaybill()) {
                trials.add(trial(entrant, 3, heat));
            }
        }
        return new Measure("distant " + name, rounds, trials);
    }

    private static Trial trial(Entrant entrant, int nodes, Trial.Heat heat) {
        return new Trial(Trial.name(entrant, nodes), entrant, nodes, stage -> {
            try (DistantServer server = DistantServer.of(stage.arena().server)) {
                return heat.run(new Race(stage, entrant, server.login(), nodes), stage.size());
            }
        });
    }
}
