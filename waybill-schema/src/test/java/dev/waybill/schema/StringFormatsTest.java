package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.violations;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StringFormatsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date-time             | 2026-03-01T10:00:00Z
            date-time             | 2026-03-01t10:00:00z
            date-time             | 2026-03-01 10:00:00Z
            date-time             | 2024-02-29T10:00:00+01:00
            date-time             | 2026-03-01T10:00:00.5-00:00
            date-time             | 1985-04-12T00:59:59.999999999999Z
            date-time             | 2026-03-01T10:00:00.123456789012345678901234567890-08:00
            date-time             | 1998-12-31T23:59:60Z
            date-time             | 1998-12-31T15:59:60.123-08:00
            date-time             | 1999-01-01T00:59:60+01:00
            time                  | 10:00:00Z
            time                  | 10:00:00z
            time                  | 10:00:00+23:59
            time                  | 10:00:00.123456789012Z
            time                  | 01:29:60+01:30
            date                  | 2026-03-01
            duration              | P1DT2H
            duration              | P2W
            uuid                  | 2eb8aa08-aa98-11ea-b4aa-73b441d16380
            ipv4                  | 192.0.2.1
            ipv6                  | 2001:db8::1
            hostname              | shop.example
            idn-hostname          | bücher.example
            idn-hostname          | shop
            email                 | ann@shop.example
            idn-email             | zoë@bücher.example
            uri                   | https://shop.example/a
            uri-reference         | /a
            iri                   | https://shop.example/ä
            iri-reference         | /ä
            uri-template          | /a/{b}
            relative-json-pointer | 0#
            """)
    void aValueIsValidOnlyWithNothingAroundIt(String format, String value) {
        Schemas schemas = schemas("{'format':'" + format + "'}");

        assertThat(violations(schemas, "'" + value + "'")).isEmpty();
        for (String lineEnd : List.of("\\n", "\\r\\n", "\\r")) {
            assertThat(violations(schemas, "'" + value + lineEnd + "'")).hasSize(1);
            assertThat(violations(schemas, "'" + lineEnd + value + "'")).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date-time | 2026-03-01
            date-time | 2026-03-01T10:00:00
            date-time | 2026-03-01T10:00Z
            date-time | 2026-03-01T10:00:00.Z
            date-time | 2026-03-01T10:00:00Zx
            date-time | 2026-03-01T10:00:00+01:00x
            date-time | 2026-03-01T10:00:00+0100
            date-time | 2026-03-01T10:00:00+24:00
            date-time | 2026-03-01T10:00:00+01:60
            date-time | 2026-03-01T24:00:00Z
            date-time | 2026-03-01T10:60:00Z
            date-time | 2026-02-29T10:00:00Z
            date-time | 2026-13-01T10:00:00Z
            date-time | 2026-03-00T10:00:00Z
            date-time | 2026-03-0১T10:00:00Z
            date-time | 2026-03-05T23:59:60Z
            date-time | 1998-12-31T23:58:60Z
            date-time | 1998-12-31T23:59:61Z
            time      | 10:00:00
            time      | 10:00:00+01:00x
            time      | 23:59:60+01:00
            time      | 1:00:00Z
            """)
    void aTimeThatIsNotOneIsRefused(String format, String value) {
        assertThat(violations(schemas("{'format':'" + format + "'}"), "'" + value + "'"))
                .containsExactly(" fails format \"" + format + "\"");
    }
}
