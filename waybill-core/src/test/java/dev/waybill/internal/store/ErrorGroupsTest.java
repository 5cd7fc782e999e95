package dev.waybill.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.deliver.policy.RetryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorGroupsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            No customer 'O'Brien' in "North"; it doesn't owe 1,200.50 | No customer # in #; it doesn't owe #
            a.v2.S3Exception: no cus_8aF3kQ or INV-7                  | a.v2.S3Exception: no cus_# or INV-#
            Lost 0198c5a2-7c1e-7b52-a1d4-6f0e3c9b8d17 after 500 ms    | Lost # after # ms
            http://10.0.0.7:8080/hooks/17 answered 401.               | http://10.0.0.7:8080/hooks/# answered 401.
            a.ClientError: 404 Not Found: "x"                         | a.ClientError: 404 Not Found: #
            HTTP/1.1 503 for abcdefab-7c1e-7b52-a1d4-6f0e3c9b8d17     | HTTP/# 503 for #
            SQLSTATE HY000 in ORDER 12345                             | SQLSTATE HY000 in ORDER #
            Table 'shop.ledger2' doesn't exist                        | Table 'shop.ledger2' doesn't exist
            Duplicate entry 'ann' for key 'users.email'               | Duplicate entry # for key 'users.email'
            null value in column "total" of relation "line"           | null value in column "total" of relation "line"
            SQL state [23505]; it costs $5 for 'a name that is cu     | SQL state [23505]; it costs $# for #
            """)
    void valuesAreMaskedAndCausesAreNot(String error, String group) {
        assertThat(ErrorGroups.of(error + "\n\tat a.B.c(B.java:1)")).isEqualTo(group);
    }

    @Test
    void aRemarkBeforeTheExceptionDoesNotHideIt() {
        assertThat(ErrorGroups.of(
                        RetryPolicy.NOT_SENT_AGAIN + "dev.waybill.UnknownOutcome: It answered 500.\nIts body"))
                .startsWith("The outcome is unknown")
                .endsWith("UnknownOutcome: It answered 500.");
    }
}
