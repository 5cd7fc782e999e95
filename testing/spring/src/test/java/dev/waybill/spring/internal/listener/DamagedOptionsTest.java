package dev.waybill.spring.internal.listener;

import dev.waybill.settings.SubscriptionSettings;
import dev.waybill.settings.listener.Framework;
import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class DamagedOptionsTest {

    @Test
    void durations() throws Exception {
        Framework<BeanMethod> spring =
                new Framework<>(text -> text, AnnotatedListeners::duration, (listener, method) -> null);

        ParserCheck.refusingWith(IllegalArgumentException.class, spring::duration)
                .survivesDamageTo("500ms", "1h30m", "7d", "PT1H30M");
    }

    @Test
    void starts() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, SubscriptionSettings::start)
                .survivesDamageTo("beginning", "now", "2030-01-31T00:00:00.5+01:00");
    }
}
