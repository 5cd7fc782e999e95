package dev.waybill.bench.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.bench.measure.Measure;
import dev.waybill.cli.CommandFailure;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** In which form the results are wanted. */
public final class ReportOptions {

    @Option(names = "--json", description = "Print the results as JSON. Progress goes to standard error.")
    private boolean json;

    @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draw sustained, drain and latency there too.")
    private @Nullable Path chart;

    @Option(
            names = "--from",
            paramLabel = "FILE.json",
            description = "Measure nothing, and draw --chart from what --json once printed.")
    private @Nullable Path saved;

    /** Returns false if there is no saved result to draw. */
    public boolean drawSaved() {
        if (saved == null) {
            return false;
        }
        if (chart == null) {
            throw CommandFailure.usage("--from draws a chart. Give --chart too.");
        }
        try {
            draw(new ObjectMapper().readTree(Files.readAllBytes(saved)), chart);
        } catch (JsonProcessingException e) {
            throw CommandFailure.usage(saved + " is not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw CommandFailure.usage("Could not read " + saved + ": " + e);
        }
        return true;
    }

    /** Says now what would otherwise fail after a quarter of an hour. */
    public void check(List<Measure> measures) {
        if (chart == null) {
            return;
        }
        if (measures.stream().map(Measure::name).noneMatch(Chart::shows)) {
            throw CommandFailure.usage("--chart draws sustained, drain and latency, and none of them is to run.");
        }
        Path folder = chart.toAbsolutePath().getParent();
        if (Files.isDirectory(chart) || folder == null || !Files.isWritable(folder)) {
            throw CommandFailure.usage("--chart must name a file in a folder that exists and is writable.");
        }
    }

    public void report(Results results, PrintWriter out) {
        JsonNode report = JsonReport.of(results);
        if (json) {
            out.println(report.toPrettyString());
        } else {
            TextReport.print(results, out);
        }
        if (chart != null) {
            draw(report, chart);
        }
    }

    private static void draw(JsonNode report, Path file) {
        String svg = Chart.of(report);
        try {
            Files.writeString(file, svg);
        } catch (IOException e) {
            throw CommandFailure.failed("Could not write " + file + ": " + e);
        }
    }
}
