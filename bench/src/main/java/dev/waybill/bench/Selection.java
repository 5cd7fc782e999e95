package dev.waybill.bench;

import dev.waybill.cli.CommandFailure;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which measures {@code --only} asks for. */
final class Selection {

    private Selection() {}

    /** In the order to run them, each after its floor. A slow one is chosen only by its whole name. */
    static List<Measure> of(List<String> words, List<Measure> usual, List<Measure> slow) {
        Set<Measure> chosen = new LinkedHashSet<>();
        for (String word : words.isEmpty() ? List.of("") : words) {
            List<Measure> named = Stream.concat(
                            usual.stream().filter(measure -> measure.name().contains(word.strip())),
                            slow.stream().filter(measure -> measure.name().equals(word.strip())))
                    .toList();
            if (named.isEmpty()) {
                List<String> names = new ArrayList<>();
                Stream.concat(usual.stream(), slow.stream()).forEach(measure -> names.add(measure.name()));
                throw CommandFailure.usage("No measure is called " + word + ". There are: " + String.join(", ", names)
                        + ". Those called relay need --rabbitmq or --kafka, and those called cdc also --cdc.");
            }
            for (Measure measure : named) {
                if (measure.floor() != null) {
                    chosen.add(measure.floor());
                }
                chosen.add(measure);
            }
        }
        return List.copyOf(chosen);
    }
}
