package dev.waybill.bench.schedule;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Trial;
import dev.waybill.cli.CommandFailure;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Narrows the measures to what the options ask for. No words mean no narrowing. */
final class Selection {

    private Selection() {}

    static List<Measure> named(List<String> words, List<Measure> measures) {
        Function<Measure, Stream<String>> names = measure ->
                Stream.of(measure.family(), measure.name(), measure.name().replace(' ', '-'));
        requireKnown(
                words,
                measures.stream().flatMap(names),
                "measure",
                " The relay measures need --broker, --rabbitmq or --kafka, and the cdc measures also --cdc.");
        return measures.stream()
                .filter(measure -> words.isEmpty()
                        ? measure.rounds() != Rounds.WHEN_NAMED
                        : names.apply(measure).anyMatch(words::contains))
                .toList();
    }

    static List<Measure> among(List<String> words, List<Measure> measures) {
        requireKnown(
                words,
                Stream.of(Entrant.values()).flatMap(entrant -> Stream.of(entrant.library(), entrant.label())),
                "contender",
                "");
        return keep(measures, trial -> words.isEmpty() || names(trial).anyMatch(words::contains));
    }

    static List<Measure> onOneNode(List<Measure> measures) {
        return keep(measures, trial -> trial.nodes() <= 1);
    }

    static List<Measure> withoutFrameworks(List<Measure> measures) {
        return keep(
                measures, trial -> trial.entrant() == null || !trial.entrant().needsFrameworks());
    }

    private static Stream<String> names(Trial trial) {
        Entrant entrant = trial.entrant();
        return entrant == null
                ? Stream.of(trial.contender().replaceFirst("-.*", ""))
                : Stream.of(entrant.library(), entrant.label());
    }

    private static List<Measure> keep(List<Measure> measures, Predicate<Trial> wanted) {
        List<Measure> kept = measures.stream()
                .map(measure -> new Measure(
                        measure.name(),
                        measure.rounds(),
                        measure.trials().stream().filter(wanted).toList()))
                .filter(measure -> !measure.trials().isEmpty())
                .toList();
        if (kept.isEmpty()) {
            throw CommandFailure.usage(
                    "None of these contenders takes part in these measures. The peers and JPA run on PostgreSQL only.");
        }
        return kept;
    }

    private static void requireKnown(List<String> words, Stream<String> known, String kind, String hint) {
        List<String> names = known.distinct().toList();
        for (String word : words) {
            if (!names.contains(word)) {
                throw CommandFailure.usage(
                        "No " + kind + " is called " + word + ". There are: " + String.join(", ", names) + "." + hint);
            }
        }
    }
}
