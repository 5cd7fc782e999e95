package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlUrlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user=me                                  | trust       | true
            sslMode=preferred                        | trust       | true
            useSSL=true                              | trust       | true
            useSSL=false                             | disable     | false
            requireSSL=true                          | trust       | false
            useSSL=true&verifyServerCertificate=true | verify-ca   | false
            sslMode=REQUIRED                         | trust       | false
            sslMode=VERIFY_CA                        | verify-ca   | false
            useSSL=false&sslmode=VERIFY_IDENTITY     | verify-full | false
            """)
    void tlsIsAsStrongAsWithMySqlsDriver(String parameters, String mode, boolean mayDoWithout) {
        MySqlUrl url = MySqlUrl.parse("jdbc:mysql://127.0.0.1/shop?" + parameters);

        assertThat(url.address()).isEqualTo("jdbc:mariadb://127.0.0.1/shop");
        assertThat(url.settings()).containsEntry("sslMode", mode).doesNotContainKey("useSSL");
        assertThat(url.prefersTls()).isEqualTo(mayDoWithout);
    }

    @Test
    void valuesAreReadAsTheUrlsOwnDriverWouldReadThem() {
        assertThat(MySqlUrl.parse("jdbc:mysql://127.0.0.1/shop?password=a%26b&tlsVersions=TLSv1.3")
                        .settings())
                .containsEntry("password", "a&b")
                .containsEntry("enabledSslProtocolSuites", "TLSv1.3");
        assertThat(MySqlUrl.parse("jdbc:mariadb://127.0.0.1/shop?password=a%26b")
                        .settings())
                .containsEntry("password", "a%26b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://127.0.0.1/shop?ssl-mode=REQUIRED         | would ignore the URL's ssl-mode
            jdbc:mysql://127.0.0.1/shop?sslMode=verify            | sslMode must be
            jdbc:mysql://127.0.0.1/shop?requireSSL=ture           | true or false
            jdbc:mariadb://127.0.0.1/shop?requireSSL=true         | would ignore the URL's requireSSL
            jdbc:mysql://(host=127.0.0.1,sslMode=VERIFY_CA)/shop  | must look like
            """)
    void whatWouldBeIgnoredIsRefused(String url, String explanation) {
        assertThatThrownBy(() -> MySqlUrl.parse(url)).hasMessageContaining(explanation);
    }
}
