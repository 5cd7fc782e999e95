package dev.waybill.internal.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;

/**
 * The stretches of the log by which a backlog is counted. If it is too long to read whole, they are spread evenly over it, and
 * also cover what lies just ahead of each cursor, where a lane's oldest event is, and the newest events.
 */
record LogSample(List<Stretch> stretches) {

    /** The weight of a stretch that stands only for itself. */
    static final long WHOLE = 1000;

    private static final int FEWEST_ROWS = 200;
    private static final int MOST_SPREAD = 64;

    /** The positions after one and up to another. Each stands for a thousandth of its weight. */
    record Stretch(long after, long through, long weight) {
        long length() {
            return through - after;
        }
    }

    /** The marks are the cursors' positions and the head. It covers about so many rows at most. */
    static LogSample of(SortedSet<Long> marks, long rows) {
        if (marks.last() - marks.first() <= rows) {
            return new LogSample(List.of(new Stretch(marks.first(), marks.last(), WHOLE)));
        }
        List<Stretch> gaps = new ArrayList<>();
        long previous = marks.first();
        for (long mark : marks.tailSet(previous + 1)) {
            gaps.add(new Stretch(previous, mark, WHOLE));
            previous = mark;
        }
        // The short gaps go first, and leave to the long ones what they do not need.
        gaps.sort(Comparator.comparingLong(Stretch::length));
        List<Stretch> stretches = new ArrayList<>();
        long left = rows;
        for (int i = 0; i < gaps.size(); i++) {
            Stretch gap = gaps.get(i);
            long share = Math.max(FEWEST_ROWS, left / (gaps.size() - i));
            stretches.addAll(gap.length() <= share ? List.of(gap) : spread(gap, share));
            left -= Math.min(share, gap.length());
        }
        return new LogSample(stretches);
    }

    boolean isWhole() {
        return stretches.stream().allMatch(stretch -> stretch.weight() == WHOLE);
    }

    /** A quarter of the rows at each end, and the other half between them. */
    private static List<Stretch> spread(Stretch gap, long rows) {
        long edge = rows / 4;
        long middle = gap.length() - 2 * edge;
        long parts = Math.max(1, Math.min(MOST_SPREAD, rows / 1000));
        long size = rows / 2 / parts;
        long weight = Math.max(WHOLE + 1, WHOLE * middle / (parts * size));
        List<Stretch> stretches = new ArrayList<>();
        stretches.add(new Stretch(gap.after(), gap.after() + edge, WHOLE));
        for (long part = 0; part < parts; part++) {
            long after = gap.after() + edge + middle * part / parts + (middle / parts - size) / 2;
            stretches.add(new Stretch(after, after + size, weight));
        }
        stretches.add(new Stretch(gap.through() - edge, gap.through(), WHOLE));
        return stretches;
    }
}
