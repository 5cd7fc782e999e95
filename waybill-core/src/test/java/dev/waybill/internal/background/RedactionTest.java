package dev.waybill.internal.background;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {

    private static final List<String> VALUES =
            List.of("Jürgen O'Quill", "DE 811-907", "1980-05-07", "Al", "李雷", "52000.50");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Key (name)=(Jürgen O'Quill) already exists | Key (name)=(***) already exists
            no such person: JURGEN QUILL               | no such person: ***
            value too long: Qui...                     | value too long: ***...
            bad id de811907 for userAl                 | bad id *** for ***
            born 7/5/1980, earns 52,000.5              | born ***, earns ***
            GET /people/J%C3%BCrgen answered 404       | GET /people/*** answered 404
            token SsO8cmdlbiBPJ1F1aWxs for 李雷        | token *** for ***
            Connection refused by portalClient         | Connection refused by portalClient
            """)
    void valuesGoHoweverTheyAreQuotedAndPlainWordsStay(String message, String redacted) {
        assertThat(new Redaction(VALUES).apply(message)).isEqualTo(redacted);
    }

    @Test
    void theStandInPrintsNoValueAndKeepsTheCausesForJudging() {
        Exception original = new IllegalStateException("Quill is unknown", new SQLException("row (Quill)"));
        original.addSuppressed(new IOException("Quill"));
        Throwable wrapped = new SQLException("The database became unavailable.", new Redacted(original, VALUES));
        StringWriter printed = new StringWriter();
        wrapped.printStackTrace(new PrintWriter(printed));

        assertThat(List.of(printed.toString(), ErrorText.of(wrapped), ErrorText.brief(wrapped)))
                .allSatisfy(text -> assertThat(text).contains("row (***)").doesNotContain("Quill"));
        assertThat(ErrorText.causes(wrapped)).containsExactly(wrapped, original, original.getCause());
    }
}
