package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class DamagedUrlTest {

    @Test
    void nativeUrls() throws Exception {
        ParserCheck check = ParserCheck.refusingWith(CommandFailure.class, text -> {
                    if (NativeUrl.accepts(text)) {
                        assertThat(NativeUrl.toJdbc(text, "", "")
                                        .asEnvironment()
                                        .get("WAYBILL_URL"))
                                .startsWith("jdbc:");
                    }
                })
                .hiding("hunter2hunter2hunter2");
        check.survivesDamageTo(
                "postgres://me:hunter2hunter2hunter2@a,b,c,[::1]:5432/sh%C3%B6p?sslmode=require&schema=s",
                "mysql://me:hunter2hunter2hunter2@@db/shop?a=1&b=2&c=3");
        check.survives("mysql://" + "a,".repeat(4000) + "a/shop");
        check.survives("mysql://a/shop?" + "a=1&".repeat(2000) + "a=1");
        check.survives("mysql://me:" + "@a?a=".repeat(1600) + "&");
        check.survives("mysql://me:" + "@a?a=".repeat(20_000) + "&");
    }

    @Test
    void jdbcUrlsForMySql() throws Exception {
        ParserCheck check = ParserCheck.refusingWith(
                        CommandFailure.class,
                        text -> assertThat(MySqlUrl.parse(text).address()).startsWith("jdbc:mariadb:"))
                .hiding("hunter2hunter2hunter2");
        check.survivesDamageTo(
                "jdbc:mysql://a,b,c,[::1]:3306/sh%C3%B6p?password=hunter2hunter2hunter2&sslMode=REQUIRED",
                "jdbc:mariadb:sequential://a,b/shop?sslMode=trust&password=hunter2hunter2hunter2");
        check.survives("jdbc:mysql://" + "a,".repeat(20_000) + "a/shop");
    }
}
