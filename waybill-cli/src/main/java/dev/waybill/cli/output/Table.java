package dev.waybill.cli.output;

import dev.waybill.cli.output.Tone.Styled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows under headings. Ids and names are never cut, since people copy them; only the last column gives way. */
public final class Table {

    private static final int GAP = 2;
    private static final int LEAST_LAST_COLUMN = 30;
    private static final int MOST_PROSE_LINES = 3;

    private final List<String> headings;
    private final List<List<Styled>> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] hidden;
    private List<Styled> headingRow = List.of();
    private boolean headed;
    private boolean prose;

    /**
     * A heading that begins with {@code >} stands over numbers, which align to the right. One that begins with {@code ?}
     * has a column only once a row fills it. Empty ones are left out.
     */
    public Table(String... headings) {
        this.headings = List.of(headings);
        widths = new int[headings.length];
        hidden = new boolean[headings.length];
        if (!String.join("", headings).isEmpty()) {
            row(Arrays.stream(headings)
                    .map(heading -> Tone.QUIET.of(heading.replaceFirst("^[>?]", "")))
                    .toArray());
            headingRow = rows.remove(0);
        }
        for (int i = 0; i < headings.length; i++) {
            hidden[i] = headings[i].startsWith("?");
        }
    }

    /** The last column is free text: in a terminal it wraps, is cut after about three lines, and goes below its row if need be. */
    public Table endingInProse() {
        prose = true;
        return this;
    }

    /** Each cell is text, a {@link Styled}, a number, or null for none. */
    public Table row(@Nullable Object... cells) {
        List<Styled> row = new ArrayList<>();
        for (Object cell : cells) {
            Styled styled = cell == null
                    ? Tone.QUIET.of("-")
                    : Styled.of(cell instanceof Number number ? Words.number(number.longValue()) : cell);
            if (cell != null && hidden[row.size()]) {
                // A stream that gains a column shows its headings again.
                hidden[row.size()] = false;
                headed = false;
            }
            String text = Escape.text(styled.text());
            widths[row.size()] = Math.max(widths[row.size()], Width.of(text));
            row.add(styled.tone().of(text));
        }
        rows.add(row);
        return this;
    }

    /** Widens the columns for a row that is still to come. */
    public void makeRoomFor(@Nullable Object... cells) {
        row(cells);
        rows.remove(rows.size() - 1);
    }

    /** The rows added since the last call. Columns only grow, so that a stream of rows stays aligned. */
    List<String> drain(int columns, Function<Styled, String> paint) {
        int last = widths.length - 1;
        int room = columns
                - IntStream.range(0, last)
                        .filter(i -> !hidden[i])
                        .map(i -> widths[i] + GAP)
                        .sum();
        if (!headed && !headingRow.isEmpty()) {
            rows.add(0, headingRow);
            headed = true;
        }
        boolean below = prose && room < Math.min(widths[last], LEAST_LAST_COLUMN);
        List<String> lines = new ArrayList<>();
        for (List<Styled> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < (prose ? last : last + 1); i++) {
                if (hidden[i]) {
                    continue;
                }
                String padding = " ".repeat(widths[i] - Width.of(row.get(i).text()));
                String text = paint.apply(row.get(i));
                line.append(headings.get(i).startsWith(">") ? padding + text : text + padding)
                        .append(" ".repeat(GAP));
            }
            Styled end = row.get(last);
            if (prose && !end.text().isEmpty()) {
                if (below) {
                    lines.add(line.toString().stripTrailing());
                    line = new StringBuilder(" ".repeat(2 * GAP));
                }
                int width = below ? columns - 2 * GAP : room;
                List<String> parts = Width.wrap(Width.cut(end.text(), MOST_PROSE_LINES * (long) width), width + 1L);
                for (String part : parts.subList(0, parts.size() - 1)) {
                    lines.add(line + paint.apply(end.tone().of(part)));
                    line = new StringBuilder(" ".repeat(columns - width));
                }
                line.append(paint.apply(end.tone().of(parts.get(parts.size() - 1))));
            }
            lines.add(line.toString().stripTrailing());
        }
        rows.clear();
        return lines;
    }
}
