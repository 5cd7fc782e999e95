package dev.waybill.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NearestTest {

    private static final int RUNS = 2_000;

    private final Random random = new Random(20_261_225);

    @Test
    void anyOneSlipFindsItsName() {
        List<String> names = List.of("start-from", "webhook", "rabbitmq", "kafka", "types", "retry");
        for (int i = 0; i < RUNS; i++) {
            String name = names.get(random.nextInt(names.size()));
            int at = random.nextInt(name.length() - 1);
            StringBuilder typed = new StringBuilder(name);
            switch (random.nextInt(4)) {
                case 0 -> typed.deleteCharAt(at);
                case 1 -> typed.insert(at, 'z');
                case 2 -> typed.setCharAt(at, 'z');
                default -> typed.deleteCharAt(at).insert(at + 1, name.charAt(at));
            }
            assertThat(Nearest.to(typed.toString(), names)).as("%s", typed).contains(name);
        }
        assertThat(Nearest.to("colour", names)).isEmpty();
    }

    @Test
    void aSwapIsOneSlipEvenInAShortName() {
        assertThat(Nearest.to("lsit", List.of("show", "list"))).contains("list");
        assertThat(Nearest.to("lost", List.of("show", "last", "lots"))).contains("last");
        assertThat(Nearest.to("lamp", List.of("show", "last"))).isEmpty();
    }
}
