package dev.waybill.bench.report;

import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;

/** One figure's median over another's. */
record Ratio(Figure of, Figure over) {

    double value() {
        return of.median() / over.median();
    }

    /** The same ratio within each round. */
    DoubleSummaryStatistics byRound() {
        return IntStream.range(0, of.runs().size())
                .mapToDouble(round -> of.runs().get(round) / over.runs().get(round))
                .summaryStatistics();
    }

    String against() {
        return over.contender() + ", " + over.unit();
    }
}
