package dev.waybill.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Migrations;
import dev.waybill.SetupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductTest {
    @ParameterizedTest
    @CsvSource({
        "PostgreSQL, 14.22 (Debian 14.22-1), POSTGRESQL",
        "PostgreSQL, 19beta1, POSTGRESQL",
        "MySQL, 8.0.33, MYSQL",
        "MySQL, 26.7.0-commercial, MYSQL",
        "MySQL, 5.5.5-10.11.19-MariaDB-0+deb12u1-log, MYSQL",
        "MySQL, 11.4.2-MariaDB, MYSQL",
        "MariaDB, 10.6.0-MariaDB, MYSQL"
    })
    void supportedOnesAreRecognised(String name, String version, Migrations.Database expected) {
        assertThat(Product.recognise(name, version)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "PostgreSQL, 13.9",
        "MySQL, 5.7.44-log",
        "MySQL, 5.5.5-10.5.27-MariaDB",
        "MySQL, 8.0.11-TiDB-v7.5.1",
        "Oracle, Oracle Database 23ai",
        "H2, 2.3.232"
    })
    void othersGetTheListOfThem(String name, String version) {
        assertThatThrownBy(() -> Product.recognise(name, version))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(version, "PostgreSQL 14, MySQL 8.0 or MariaDB 10.6");
    }
}
