package dev.waybill.crashtest.workload;

import dev.waybill.Sensitive;
import dev.waybill.Subject;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one or two people whom a hot event is about. Every tenant uses the same ids. */
final class People {

    private static final int SUBJECTS = 40;
    private static final Pattern PARTY =
            Pattern.compile("\\{\"id\":\"(\\w+)\",\"madeAt\":(-?[0-9]+),\"name\":(?:null|\"([^\" ]*)\")}");

    /** The name is sealed with the subject's key. The rest is in the clear, and tells a reader what the name must be. */
    public record Party(
            @Subject String id,
            long madeAt,
            @Sensitive @Nullable String name) {

        Party named(@Nullable String other) {
            return new Party(id, madeAt, other);
        }

        String rightName() {
            return "name-" + id + "-" + madeAt;
        }
    }

    private People() {}

    static List<Party> draw() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return random.ints(0, SUBJECTS)
                .distinct()
                .limit(1 + random.nextInt(2))
                .mapToObj(number -> new Party("person" + number, SharedClock.nanos(), null))
                .map(party -> party.named(party.rightName()))
                .toList();
    }

    /** With their names as the payload has them: opened, sealed or erased. */
    static List<Party> in(String payload) {
        return PARTY.matcher(payload)
                .results()
                .map(party -> new Party(party.group(1), Long.parseLong(party.group(2)), party.group(3)))
                .toList();
    }
}
