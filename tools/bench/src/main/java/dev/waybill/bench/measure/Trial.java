package dev.waybill.bench.measure;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.Arena;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One contender at one measure. A run of it is on fresh tables, and gives figures by their units.
 *
 * @param entrant null if it runs in the benchmark's own JVM
 * @param nodes how many JVMs it needs
 */
public record Trial(String contender, @Nullable Entrant entrant, int nodes, Run run) {

    public interface Run {
        Map<String, Double> on(Stage stage) throws Exception;
    }

    public interface Heat {
        Map<String, Double> run(Race race, Size size) throws Exception;
    }

    public interface Local {
        Map<String, Double> run(Arena arena, Size size) throws Exception;
    }

    public static Trial of(Entrant entrant, Heat heat) {
        return of(entrant.label(), entrant, heat);
    }

    /** What a report calls an entrant on this many nodes. */
    public static String name(Entrant entrant, int nodes) {
        return entrant.label() + (nodes == 1 ? "" : ", " + nodes + " nodes");
    }

    public static Trial of(String contender, Entrant entrant, Heat heat) {
        return of(contender, entrant, 1, heat);
    }

    public static Trial of(String contender, Entrant entrant, int nodes, Heat heat) {
        return new Trial(
                contender,
                entrant,
                nodes,
                stage -> heat.run(new Race(stage, entrant, stage.arena().server.login(), nodes), stage.size()));
    }

    public static Trial inThisJvm(String contender, Local local) {
        return new Trial(contender, null, 0, stage -> local.run(stage.arena(), stage.size()));
    }
}
