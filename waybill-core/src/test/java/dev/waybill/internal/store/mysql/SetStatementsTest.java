package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetStatementsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /* why */ use `a;b`                                      | [database]
            SET @a := CONCAT('x', 'y,z'), SESSION Time_Zone = ?      | [@a][@@session.time_zone]
            /*!40014 SET @@local.foreign_key_checks=0 */             | [@@session.foreign_key_checks]
            SELECT 1; SET @@sql_mode = ''                            | [@@session.sql_mode]
            SET ROLE a                                               | []
            SET timestamp = 1                                        | []
            SET GLOBAL a = 1, @@global.b = 2, autocommit = 0         | ""
            SET TRANSACTION READ ONLY                                | ""
            SET STATEMENT a = 1, b = 2 FOR SELECT 1                  | ""
            UPDATE t SET a = '\\'; USE b';                           | ""
            """)
    void findsWhatIsChanged(String sql, String expected) {
        assertThat(SetStatements.in(sql).stream().map(name -> "[" + name + "]").collect(joining()))
                .isEqualTo(expected);
    }
}
