package dev.waybill.dashboard.internal.show;

import dev.waybill.dashboard.internal.http.Refusal;
import java.time.Duration;
import java.util.List;

/** How much time the chart of throughput covers. */
public record Window(String name, Duration step, int steps) {
    public static final List<Window> ALL = List.of(
            new Window("2m", Duration.ofSeconds(2), 60),
            new Window("15m", Duration.ofSeconds(15), 60),
            new Window("1h", Duration.ofMinutes(1), 60),
            new Window("24h", Duration.ofMinutes(30), 48));

    public static Window named(String name) {
        return ALL.stream()
                .filter(window -> window.name.equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.bad("The window must be one of "
                        + ALL.stream().map(Window::name).toList() + "."));
    }
}
