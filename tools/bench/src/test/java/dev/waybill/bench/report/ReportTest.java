package dev.waybill.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.bench.measure.Unit;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class ReportTest {

    private final Results results = new Results();

    @Test
    void theRatiosHaveTheirFixedNames() {
        assertThat(JsonReport.of(results).get("ratios").fieldNames())
                .toIterable()
                .containsExactly(
                        "publishOverFloor",
                        "sustainedOverPeer",
                        "groupedSustainedOverPeer",
                        "drainOverPeer",
                        "groupedDrainOverFloor",
                        "batchDrainOverPeer",
                        "hotKeyOverPeer",
                        "contendedGroupedOverDefault",
                        "latencyOverOrderedPeer",
                        "latencyOverPeer",
                        "snapshotSlowdown",
                        "distantLatencyInRoundTrips",
                        "distantThreeNodesOverOne",
                        "slowListenerFourNodesOverOne",
                        "quietWalOverOneListener",
                        "mysqlSustainedOverFloor",
                        "jpaSustainedOverModulith",
                        "tenantLatencyOverAllowed",
                        "tenantDrainOverNoTenants");
    }

    @Test
    void aRateIsHeldAgainstThePeerWithTheBestMedian() {
        runs("sustained", "floor", Unit.RATE, 9000, 9000, 9000);
        runs("sustained", "waybill-default", Unit.RATE, 900, 1050, 4000);
        runs("sustained", "gruelbox", Unit.RATE, 500, 3000, 600);
        runs("sustained", "db-scheduler", Unit.RATE, 1000, 1000, 1000);

        StringWriter text = new StringWriter();
        TextReport.print(results, new PrintWriter(text));

        assertThat(text.toString().replaceAll(" +", " "))
                .contains("sustained waybill-default events/s 1,050 900 4,000 0.12")
                .contains("sustainedOverPeer 1.05 0.90 4.00 1.1 or more MISSED db-scheduler");
    }

    @Test
    void latencyAgainstOrderedPeersIsTheWorsePercentile() {
        results.add("latency", "waybill-default", Map.of(Unit.P50, 2.0, Unit.P99, 10.0));
        results.add("latency", "gruelbox", Map.of(Unit.P50, 0.5, Unit.P99, 2.0));
        results.add("latency", "namastack", Map.of(Unit.P50, 16.0, Unit.P99, 20.0));
        results.add("latency", "namastack-1ms", Map.of(Unit.P50, 8.0, Unit.P99, 40.0));

        JsonNode report = JsonReport.of(results);

        assertThat(report.at("/ratios/latencyOverOrderedPeer").asDouble()).isEqualTo(0.5);
        assertThat(report.at("/targets/latencyOverOrderedPeer/met").asBoolean()).isTrue();
        assertThat(report.at("/ratios/latencyOverPeer").asDouble()).isEqualTo(4);
        assertThat(report.at("/targets/latencyOverPeer/met").asBoolean(true)).isFalse();
    }

    @Test
    void theRatiosOfADeploymentAreHeldToTheirTargets() {
        results.add("distant latency", "waybill-default", Map.of(Unit.P50, 15.0, Unit.ROUND_TRIP_TIME, 2.5));
        runs("distant sustained", "waybill-default", Unit.RATE, 600);
        runs("distant sustained", "waybill-default, 3 nodes", Unit.RATE, 630);
        runs("slow-listener", "waybill-default", Unit.RATE, 80);
        runs("slow-listener", "waybill-default, 4 nodes", Unit.RATE, 280);
        runs("quiet", "1 listener", Unit.QUIET_WAL, 2000);
        runs("quiet", "200 listeners", Unit.QUIET_WAL, 8000);
        runs("sustained", "floor", Unit.RATE, 2000);
        runs("sustained", "floor-separate", Unit.RATE, 1000);
        runs("sustained", "waybill-default", Unit.RATE, 500);
        runs("jpa", "waybill-jpa", Unit.RATE, 1300);
        runs("jpa", "modulith-jpa", Unit.RATE, 1000);
        results.onMySql();

        StringWriter text = new StringWriter();
        TextReport.print(results, new PrintWriter(text));

        assertThat(text.toString().replaceAll(" +", " "))
                .contains("distantLatencyInRoundTrips 6.00 6.00 6.00 6 or less met")
                .contains("distantThreeNodesOverOne 1.05 1.05 1.05 1.1 or more MISSED")
                .contains("slowListenerFourNodesOverOne 3.50 3.50 3.50 3 or more met")
                .contains("quietWalOverOneListener 4.00 4.00 4.00 3 or less MISSED")
                .contains("mysqlSustainedOverFloor 0.25 0.25 0.25 0.3 or more MISSED")
                .contains("jpaSustainedOverModulith 1.30 1.30 1.30 1.2 or more met");
    }

    @Test
    void theChartIsXmlThatTellsItsFiguresInWords() throws Exception {
        runs("drain", "<a> & b", Unit.RATE, 1500);

        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(JsonReport.of(results)))));

        assertThat(svg.getElementsByTagName("desc").item(0).getTextContent())
                .isEqualTo("Draining a backlog, events per second: <a> & b 1,500.");
    }

    private void runs(String measure, String contender, String unit, double... values) {
        for (double value : values) {
            results.add(measure, contender, Map.of(unit, value));
        }
    }
}
