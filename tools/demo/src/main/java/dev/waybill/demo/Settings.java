package dev.waybill.demo;

import dev.waybill.cli.CommandFailure;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What the user asked for. */
record Settings(boolean naive, int events, int kills, long seed, Duration patience) {

    Settings {
        requireBetween("--events", events, 1, 1_000_000);
        requireBetween("--kills", kills, 0, 1000);
        requireBetween("--patience", patience.toSeconds(), 1, 3600);
    }

    Workload workload() {
        return new Workload(events, seed);
    }

    List<String> asArguments() {
        return Stream.of(naive, events, kills, seed, patience)
                .map(String::valueOf)
                .toList();
    }

    static Settings fromArguments(List<String> arguments) {
        return new Settings(
                Boolean.parseBoolean(arguments.get(0)),
                Integer.parseInt(arguments.get(1)),
                Integer.parseInt(arguments.get(2)),
                Long.parseLong(arguments.get(3)),
                Duration.parse(arguments.get(4)));
    }

    static void requireBetween(String option, long value, int least, int most) {
        if (value < least || value > most) {
            throw CommandFailure.usage(option + " must be from " + least + " to " + most + ", not " + value + ".");
        }
    }
}
