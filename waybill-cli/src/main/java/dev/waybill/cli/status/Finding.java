package dev.waybill.cli.status;

import dev.waybill.cli.Json;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Tone.Styled;
import java.util.List;
import java.util.Map;

/**
 * One thing that was looked at.
 *
 * @param check what kind of thing, as a name that scripts can rely on
 * @param mend commands or SQL to paste
 */
public record Finding(String check, Level level, String text, List<String> mend) {

    /** Only a problem changes the exit status. */
    public enum Level {
        OK(Tone.GOOD),
        NOTE(Tone.QUIET),
        /** The role may not look. */
        UNKNOWN(Tone.WARY),
        WARNING(Tone.WARY),
        PROBLEM(Tone.BAD);

        private final Tone tone;

        Level(Tone tone) {
            this.tone = tone;
        }

        public Finding of(String check, String text, String... mend) {
            return new Finding(check, this, text, List.of(mend));
        }

        public Styled label(String text) {
            return tone.of(text);
        }
    }

    public Map<String, ?> json() {
        return Json.object("check", check, "level", level, "text", text, "mend", mend);
    }

    /** The mend is never wrapped, or it could not be pasted. */
    public void print(Output out, String label) {
        out.paragraph(level.label(label), text);
        mend.forEach(line -> out.line(" ".repeat(label.length() + 2), Tone.COMMAND.of(line)));
    }
}
