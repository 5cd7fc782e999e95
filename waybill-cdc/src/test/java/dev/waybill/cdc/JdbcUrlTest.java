package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.testing.ParserCheck;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

class JdbcUrlTest {

    private static final String SECRET = "Pa55";
    private static final List<String> PIECES = List.of(
            "a", "Z", "7", "&", "=", "?", "%", "%2", "+", " ", "/", "@", ":", ";", "[", "]", ",", "é", "\n", "😀");

    @ParameterizedTest
    @CsvSource({
        "jdbc:h2:mem:x;password=Pa55, must begin with",
        "postgres://me:Pa55@127.0.0.1/shop, must begin with",
        "jdbc:mysql://me:Pa55@127.0.0.1/shop, as arguments",
        "jdbc:postgresql://127.0.0.1/shop;password=Pa55, as arguments",
        "jdbc:postgresql://127.0.0.1/shop?user=me;password=Pa55, Separate parameters",
        "jdbc:postgresql://127.0.0.1/shop?password=Pa55%, %25",
        "'jdbc:mysql://a,b/shop?password=Pa55', name the primary alone",
        "jdbc:mariadb:sequential://a/shop?password=Pa55, name the primary alone",
        "jdbc:mariadb://a:70000/shop?password=Pa55, port",
        "jdbc:mariadb://a/shop?sslMode=verify&password=Pa55, sslMode must be"
    })
    void aRefusalNamesItsCauseAndNotThePassword(String url, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cdc.of(url, null, null))
                .withMessageContaining(cause)
                .withMessageNotContaining(SECRET)
                .withNoCause();
    }

    @Test
    void aUrlThatNoDriverAcceptsIsAProblem() {
        Cdc cdc = Cdc.of("jdbc:postgresql://127.0.0.1:port/shop?password=Pa55", null, null);

        assertThat(cdc.check().problems())
                .singleElement()
                .asString()
                .contains("No JDBC driver accepts")
                .doesNotContain(SECRET);
        assertThat(cdc.toString()).doesNotContain(SECRET);
    }

    @Test
    void theServerIsFound() {
        assertThat(JdbcUrl.parse("jdbc:mysql://[::1]:3307/shop", null, null).server())
                .isEqualTo(new JdbcUrl.Server("::1", 3307));
        assertThat(JdbcUrl.parse("jdbc:mariadb://db-1.internal?a=b", null, null).server())
                .isEqualTo(new JdbcUrl.Server("db-1.internal", 3306));
    }

    @Test
    void anyParametersReadAsTheDriverReadsThem() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            String text = "jdbc:postgresql://127.0.0.1/shop?options=" + URLEncoder.encode(noise(random), UTF_8)
                    + "&password=" + SECRET + URLEncoder.encode(noise(random), UTF_8) + "&sslpassword=" + SECRET;
            Properties expected = Driver.parseURL(text, null);

            JdbcUrl url = JdbcUrl.parse(text, null, null);

            assertThat(url.parameter("password")).as(text).contains(expected.getProperty("password"));
            assertThat(url.forDriver(Map.of())).doesNotContain(SECRET);
            assertThat(Driver.parseURL(url.forDriver(Map.of()), null).getProperty("options"))
                    .isEqualTo(expected.getProperty("options"));
        }
    }

    @Test
    void anyTextIsReadOrRefusedWithoutItsPassword() {
        Random random = new Random(2);
        List<String> starts = List.of("jdbc:postgresql://", "jdbc:mysql://", "jdbc:mariadb://h/", "jdbc:mysql://h/d?");
        int read = 0;
        for (int i = 0; i < 5000; i++) {
            String text = starts.get(i % starts.size()) + noise(random) + "password=" + SECRET + noise(random);
            String shown;
            try {
                JdbcUrl url = JdbcUrl.parse(text, null, null);
                shown = url + url.forDriver(Map.of());
                read++;
            } catch (IllegalArgumentException e) {
                shown = e.getMessage();
                assertThat(shown).as(text).startsWith("The change feed cannot use this URL.");
            }
            assertThat(shown).as(text).doesNotContain(SECRET);
        }
        assertThat(read).isBetween(500, 4500);
    }

    private static String noise(Random random) {
        StringBuilder noise = new StringBuilder();
        for (int left = random.nextInt(6); left > 0; left--) {
            noise.append(PIECES.get(random.nextInt(PIECES.size())));
        }
        return noise.toString();
    }

    @Test
    void noUrlTakesMuchToReadOrRefuse() throws Exception {
        ParserCheck check = ParserCheck.refusingWith(
                        IllegalArgumentException.class, text -> JdbcUrl.parse(text, null, null))
                .hiding("hunter2");
        check.survivesDamageTo(
                "jdbc:postgresql://a,b:5432/shop?password=hunter2&ssl",
                "jdbc:mysql://[::1]:3306/sh%C3%B6p?password=hunter2");
        check.survives("jdbc:mysql://a/" + "pwd".repeat(30_000));
    }
}
