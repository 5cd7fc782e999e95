package dev.waybill.spring.internal.listener;

import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class DamagedOptionsTest {

    @Test
    void durations() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, Values::duration)
                .survivesDamageTo("500ms", "1h30m", "7d", "PT1H30M");
    }

    @Test
    void numbers() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, Values::number).survivesDamageTo("16");
    }

    @Test
    void starts() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, Values::start)
                .survivesDamageTo("beginning", "now", "2030-01-31T00:00:00.5+01:00");
    }
}
