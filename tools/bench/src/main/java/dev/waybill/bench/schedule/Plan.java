package dev.waybill.bench.schedule;

import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.measure.Trial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Every measure in turn, round after round, so that a noisy moment hits the contenders alike.
 *
 * @param warmUp how many events each contender handles before any count
 * @param threads the numbers of listener threads to try for each peer
 * @param brief whether a peer drains with the threads that were best for sustained work, with no trial of its own
 */
public record Plan(List<Measure> measures, Size size, int rounds, int warmUp, List<Integer> threads, boolean brief) {

    public Plan forMySql() {
        return new Plan(Selection.withoutFrameworks(measures), size, rounds, warmUp, threads, brief);
    }

    public void run(Runner runner) throws Exception {
        measures.forEach(runner.results()::expect);
        WarmUp warm = new WarmUp(runner, this);
        warm.run();
        for (int round = 1; round <= rounds; round++) {
            for (Measure measure : measures) {
                if (measure.rounds() == Rounds.ONCE && round < rounds) {
                    continue;
                }
                // No contender always goes first, or always follows the same one.
                List<Trial> trials = new ArrayList<>(measure.trials());
                if (round % 2 == 0) {
                    Collections.reverse(trials);
                }
                for (Trial trial : trials) {
                    String what = "round " + round + " of " + rounds + ", " + measure.name();
                    runner.results()
                            .add(
                                    measure.name(),
                                    trial.contender(),
                                    runner.run(what, trial, size, warm.threadsFor(trial)));
                }
            }
        }
    }
}
