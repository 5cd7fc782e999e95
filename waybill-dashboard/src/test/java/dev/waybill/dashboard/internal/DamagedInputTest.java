package dev.waybill.dashboard.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Payload;
import dev.waybill.testing.ParserCheck;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DamagedInputTest {

    @Test
    void queries() throws Exception {
        ParserCheck.refusingWith(Refusal.class, text -> new Params().addEncoded(text))
                .survivesDamageTo("key=%C3%A9+x&type=a.*&flag");
    }

    @Test
    void cookies() throws Exception {
        String header = "a=b; waybill_name=w6k; c";
        assertThat(new Cookies(header, false).get("name")).contains("é");
        assertThat(new Cookies("waybill_name=w6k!", false).get("name")).isEmpty();

        // Other applications on the host set cookies too, and a broken one must not sign anybody out.
        ParserCheck.answering(text -> {
                    Cookies cookies = new Cookies(text + "; waybill_session=QWRh", false);
                    assertThat(cookies.get("name")).isNotEqualTo(Optional.of(""));
                    assertThat(cookies.get("session")).contains("Ada");
                })
                .survivesDamageTo(header);
    }

    @Test
    void anyPayloadIsShownAtABoundedLength() throws Exception {
        ParserCheck.answering(text -> assertThat(
                                Payload.of(text.getBytes(UTF_8)).text().length())
                        .isLessThan(200_000))
                .survivesDamageTo("{\"a\" : [1.5e3,{},[ ],[[\"\\\"\\u00e9\",null]]],\"b\":\"$erased\"}");
    }
}
