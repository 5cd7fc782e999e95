package dev.waybill.bench.measure;

import static dev.waybill.bench.contenders.Entrant.FLOOR;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_GROUPED;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.DelayProxy;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.work.Job;
import java.util.ArrayList;
import java.util.List;

/** With a millisecond each way to the database, as in a cloud, on one node and on three. */
public final class Distant {

    private Distant() {}

    public static List<Measure> measures() {
        return List.of(
                measure(
                        "sustained",
                        (race, size) -> race.sustained(Job.USUAL, size.events() / 5),
                        FLOOR,
                        WAYBILL_DEFAULT,
                        WAYBILL_GROUPED),
                measure("drain", (race, size) -> race.drain(size.events()), FLOOR, WAYBILL_GROUPED),
                measure("latency", (race, size) -> race.latency(size.paced() / 3), WAYBILL_DEFAULT));
    }

    private static Measure measure(String name, Trial.Heat heat, Entrant... entrants) {
        List<Trial> trials = new ArrayList<>();
        for (Entrant entrant : entrants) {
            trials.add(trial(entrant.label(), entrant, 1, heat));
            if (entrant.isWaybill()) {
                trials.add(trial(entrant.label() + ", 3 nodes", entrant, 3, heat));
            }
        }
        return new Measure("distant " + name, Rounds.WHEN_NAMED, trials);
    }

    private static Trial trial(String name, Entrant entrant, int nodes, Trial.Heat heat) {
        return new Trial(name, entrant, nodes, stage -> {
            try (DelayProxy proxy = new DelayProxy(stage.arena().server)) {
                return heat.run(new Race(stage, entrant, proxy.login(), nodes), stage.size());
            }
        });
    }
}
