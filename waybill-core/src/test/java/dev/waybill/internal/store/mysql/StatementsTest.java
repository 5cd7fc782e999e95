package dev.waybill.internal.store.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "commit",
                "ROLLBACK WORK",
                " /* a\n */ -- b\n# c\nBEGIN",
                "start  transaction",
                "TRUNCATE t",
                "CREATE TABLE temporary_things (n int)",
                "DROP INDEX i ON t",
                "LOCK TABLES t WRITE",
                "SET @@autocommit=1"
            })
    void theseEndATransaction(String sql) {
        assertThat(Statements.endsTransaction(sql)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ROLLBACK TO SAVEPOINT s",
                "rollback work to s",
                "CREATE TEMPORARY TABLE t (n int)",
                "drop temporary table t",
                "SELECT 'COMMIT'",
                "/* COMMIT */ UPDATE t SET committed = 1",
                "SET autocommit = 0",
                "BEGIN NOT ATOMIC SELECT 1; END",
                "ANALYZE SELECT 1"
            })
    void theseDoNot(String sql) {
        assertThat(Statements.endsTransaction(sql)).isFalse();
    }

    @Test
    void anyStatementGetsAnAnswer() throws Exception {
        ParserCheck.answering(Statements::endsTransaction)
                .survivesDamageTo(
                        "/* a */ /**/ -- b\n#c\n ( ROLLBACK  WORK  TO x", "CREATE  OR REPLACE TEMPORARY TABLE t");
    }
}
