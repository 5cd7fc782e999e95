package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetStatementsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            set SESSION Search_Path TO a, b                          | [search_path]
            /* why */ SET SCHEMA 'a'                                 | [search_path]
            SET "app"."tenant" = 'a'; RESET TIME ZONE                | [app.tenant][timezone]
            SET LOCAL ROLE a                                         | [local role]
            SET SESSION AUTHORIZATION a                              | [role][session_authorization]
            SELECT pg_catalog.set_config('app.a', lower(?), false)   | [app.a]
            SELECT set_config('app.a', concat(?, ')'), TRUE)         | [local app.a]
            SELECT set_config(?, ?, false)                           | []
            RESET ALL                                                | []
            SET TRANSACTION READ ONLY; SET CONSTRAINTS ALL DEFERRED  | ``
            UPDATE t SET a = '; SET b = 1', c = $x$; SET d = 1$x$;   | ``
            SELECT E'\\'; SET a = 1' -- ; SET b = 1                  | ``
            SET                                                      | []
            """)
    void findsWhatIsChanged(String sql, String expected) {
        assertThat(SetStatements.in(sql).stream()
                        .map(change -> "[" + (change.local() ? "local " : "") + change.name() + "]")
                        .collect(joining()))
                .isEqualTo(expected);
    }
}
