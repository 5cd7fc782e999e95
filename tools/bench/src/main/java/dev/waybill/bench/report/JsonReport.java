package dev.waybill.bench.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** The results for programs, and for the chart. A ratio whose runs were left out is null. */
public final class JsonReport {

    private JsonReport() {}

    public static ObjectNode of(Results results) {
        ObjectNode report = JsonNodeFactory.instance.objectNode();
        ObjectNode ratios = report.putObject("ratios");
        ObjectNode targets = report.putObject("targets");
        for (Target target : Target.ALL) {
            Optional<Ratio> found = target.ratio().apply(results);
            ratios.put(target.name(), found.map(Ratio::value).orElse(null));
            found.ifPresent(ratio -> targets.putObject(target.name())
                    .put("target", target.wording())
                    .put("met", target.isMetBy(ratio))
                    .put("least", ratio.byRound().getMin())
                    .put("most", ratio.byRound().getMax())
                    .put("against", ratio.against()));
        }
        results.setup().forEach(report.putObject("setup")::put);
        results.settings().forEach(report.putObject("settings")::put);
        ArrayNode figures = report.putArray("figures");
        for (Figure figure : results.figures()) {
            ObjectNode entry = figures.addObject()
                    .put("measure", figure.measure())
                    .put("contender", figure.contender())
                    .put("unit", figure.unit())
                    .put("median", figure.median())
                    .put("least", figure.least())
                    .put("most", figure.most());
            TextReport.overFloor(results, figure).ifPresent(share -> entry.put("overFloor", share));
            figure.runs().forEach(entry.putArray("runs")::add);
        }
        return report;
    }
}
