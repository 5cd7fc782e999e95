package dev.waybill.bench.report;

import static dev.waybill.bench.report.Results.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.bench.measure.Unit;
import dev.waybill.cli.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The medians as bars in an SVG. Each has its name and figure as text, so nothing depends on colour. */
public final class Chart {

    private static final int WIDTH = 680;
    private static final int MARGIN = 16;
    private static final int BARS_LEFT = 146;
    private static final int BARS_WIDTH = 460;
    private static final int ROW = 20;

    /** It paints its own background, since a page's theme need not be the one that the browser prefers. */
    private static final String STYLE = """
            text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
            .heading, text.waybill { font-weight: 600 }
            .note { font-size: 12px; fill: #59636e }
            .page { fill: #ffffff }
            rect.waybill { fill: #0969da }
            rect.peer { fill: #818b98 }
            rect.floor { fill: none; stroke: #59636e }
            line { stroke: #1f2328 }
            @media (prefers-color-scheme: dark) {
              text { fill: #f0f6fc }
              .note { fill: #9198a1 }
              .page { fill: #0d1117 }
              rect.waybill { fill: #4493f8 }
              rect.peer { fill: #656c76 }
              rect.floor { stroke: #9198a1 }
              line { stroke: #f0f6fc }
            }
            """;

    private record Panel(String measure, String unit, String heading) {}

    private record Bar(String name, double median, double least, double most) {}

    private static final List<Panel> PANELS = List.of(
            new Panel("sustained", Unit.RATE, "Publishing and delivering, events per second"),
            new Panel("drain", Unit.RATE, "Draining a backlog, events per second"),
            new Panel(
                    "latency",
                    Unit.P50,
                    "From commit to effect at 200 events per second, median ms (shorter is better)"));

    private final StringBuilder body = new StringBuilder();
    private final List<String> sentences = new ArrayList<>();
    private int y = MARGIN;

    private Chart() {}

    /** Draws what {@code --json} prints. */
    public static String of(JsonNode report) {
        Chart chart = new Chart();
        PANELS.forEach(panel -> chart.panel(panel, bars(report, panel)));
        if (chart.sentences.isEmpty()) {
            throw CommandFailure.usage("A chart needs figures for sustained, drain or latency, and there are none.");
        }
        String database = report.at("/setup/database").asText().replaceFirst(",.*", "");
        chart.text(MARGIN, "note", database + ". Bars are medians, and lines the range. A floor has no outbox.");
        return chart.document();
    }

    public static boolean shows(String measure) {
        return PANELS.stream().anyMatch(panel -> panel.measure().equals(measure));
    }

    private static List<Bar> bars(JsonNode report, Panel panel) {
        List<Bar> bars = new ArrayList<>();
        for (JsonNode figure : report.path("figures")) {
            if (figure.path("measure").asText().equals(panel.measure())
                    && figure.path("unit").asText().equals(panel.unit())) {
                bars.add(new Bar(
                        figure.path("contender").asText(),
                        figure.path("median").asDouble(),
                        figure.path("least").asDouble(),
                        figure.path("most").asDouble()));
            }
        }
        return bars;
    }

    private void panel(Panel panel, List<Bar> bars) {
        double longest = bars.stream().mapToDouble(Bar::most).max().orElse(0);
        if (longest <= 0) {
            return;
        }
        text(MARGIN, "heading", panel.heading());
        y += ROW + 4;
        bars.forEach(bar -> bar(bar, BARS_WIDTH / longest));
        y += ROW / 2;
        sentences.add(bars.stream()
                .map(bar -> bar.name() + " " + format(bar.median()))
                .collect(Collectors.joining("; ", panel.heading() + ": ", ".")));
    }

    private void bar(Bar bar, double scale) {
        String kind = bar.name().startsWith("waybill") ? "waybill" : bar.name().startsWith("floor") ? "floor" : "peer";
        double end = BARS_LEFT + bar.most() * scale;
        text(MARGIN, kind, bar.name());
        add(
                "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\"/>",
                kind, BARS_LEFT, y + 1, bar.median() * scale);
        add("<line x1=\"%.1f\" x2=\"%.1f\" y1=\"%d\" y2=\"%<d\"/>", BARS_LEFT + bar.least() * scale, end, y + 8);
        text(end + 6, kind, format(bar.median()));
        y += ROW;
    }

    private void text(double x, String kind, String text) {
        add("<text class=\"%s\" x=\"%.1f\" y=\"%d\">%s</text>", kind, x, y + 13, escape(text));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String element, Object... values) {
        body.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private String document() {
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
                role="img" aria-labelledby="title" aria-describedby="figures">
                <title id="title">Waybill beside its peers, and beside the same work with no outbox</title>
                <desc id="figures">%3$s</desc>
                <style>
                %4$s</style>
                <rect class="page" width="%1$s" height="%2$s" rx="6"/>
                %5$s</svg>
                """.formatted(WIDTH, y + ROW + MARGIN / 2, escape(String.join(" ", sentences)), STYLE, body);
    }

    private static String escape(String text) {
        return text.replaceAll("\\p{Cntrl}", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
