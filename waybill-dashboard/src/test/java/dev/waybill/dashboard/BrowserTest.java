package dev.waybill.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An operator in Chromium. In every test, no page may break its policy, throw, or ask for anything elsewhere. */
class BrowserTest {
    private static final String HOSTILE = "\"'></pre></title><img src=x id=planted><script>alert(1)</script>&amp;?#/";

    @AutoClose
    private static Chromium chromium;

    private final List<String> complaints = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    @AutoClose
    private Shop shop;

    @AutoClose
    private Page page;

    private String home;

    @BeforeAll
    static void launch() {
        chromium = new Chromium();
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.DEADLINE.toMillis());
    }

    @AfterEach
    void nothingWasAmiss() {
        assertThat(complaints).isEmpty();
        assertThat(requests).allMatch(url -> (url.replaceFirst("\\?.*", "") + "/").startsWith(home));
    }

    @Test
    void signsInFindsAFailedEventRetriesItAndSeesItLand() throws IOException {
        shop = new Shop(PostgresServer.shared());
        shop.fail(Shop.paid("first", "INV-7"), "Account 1010 is closed");
        shop.publish(Shop.paid("second", "INV-7"));
        open(Dashboard.builder().password("correct horse battery"), new Browser.NewPageOptions());

        page.navigate(home.replaceFirst("/$", "?window=1h"));
        page.getByLabel("Your name").fill("Ada Løvelace");
        page.getByLabel("password").fill("wrong");
        click(BUTTON, "Sign in");
        assertThat(page.getByRole(AriaRole.ALERT)).hasText("That is not the password.");
        page.getByLabel("password").fill("correct horse battery");
        click(BUTTON, "Sign in");
        assertThat(page).hasURL(home + "?window=1h");
        assertThat(page.locator("#verdict")).containsText("ledger has 1 FAILED event");
        click(LINK, "Review");
        click(LINK, "Account # is closed");
        assertThat(page.locator(".stack")).containsText("at dev.waybill.dashboard.Shop.post");
        assertThat(page.locator(".payload")).containsText("\"amount\": 10.50");

        page.waitForLoadState();
        assertThat(page.getByText("Retry ticked")).isDisabled();
        page.getByLabel("Tick the whole page").check();
        assertThat(page.getByLabel("Tick first")).isChecked();
        assertThat(page.getByText("Retry ticked")).isEnabled();
        click(BUTTON, "Switch between light and dark");
        page.keyboard().press("/");
        page.keyboard().type("INV-7\n");
        assertThat(page.locator(".blocker")).containsText("Version 1 is FAILED in ledger, and holds back 1 event");
        assertThat(page.locator("html")).hasAttribute("data-theme", "dark");
        assertThat(shop.posted()).isEmpty();
        shop.mend();
        click(BUTTON, "Retry it");

        assertThat(page.locator("#journey")).containsText("Applied");
        Wait.until(() -> shop.posted().equals(List.of("first", "second")));
        assertThat(shop.record()).containsExactly("Ada Løvelace retry");
        click(BUTTON, "Sign out");
        assertThat(page.locator("h1")).hasText("Sign in");
    }

    @Test
    void withoutScriptOnMariaDbSkipsTheTickedAndRetriesOnlyWhatItCounted() throws IOException {
        shop = new Shop(MySqlServer.mariadb());
        List.of("a", "b", "c").forEach(id -> shop.fail(Shop.paid(id, id), "No rate"));
        open(Dashboard.builder(), new Browser.NewPageOptions().setJavaScriptEnabled(false));

        page.navigate(home + "failed-events?subscription=ledger");
        page.getByLabel("Tick a").check();
        page.getByLabel("Tick c").check();
        click(BUTTON, "Skip ticked");
        page.getByLabel("Reason").fill("refunded");
        click(BUTTON, "Skip 2 events");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("Skipped 2 events.");
        assertThat(shop.failedIds()).containsExactly("b");

        click(LINK, "Retry");
        assertThat(page.locator("h1")).hasText("Retry 1 FAILED event?");
        shop.fail(Shop.paid("late", "late"), "No rate");
        shop.mend();
        click(BUTTON, "Retry 1 event");

        Wait.until(() -> shop.posted().equals(List.of("b")));
        assertThat(shop.failedIds()).containsExactly("late");
    }

    @Test
    void hostileTextStaysTextAndFitsAPhone() throws IOException {
        shop = new Shop(PostgresServer.shared());
        String key = HOSTILE + "\u202E";
        shop.fail(
                NewEvent.bytes("invoice.<b>", "text/html", HOSTILE.getBytes(UTF_8))
                        .withId(HOSTILE)
                        .withKey(key),
                HOSTILE);
        long message = shop.setAside(Map.of("note", HOSTILE), HOSTILE);
        shop.operations.as(HOSTILE).rename("ledger", HOSTILE);
        open(Dashboard.builder().title(HOSTILE), new Browser.NewPageOptions().setViewportSize(360, 700));
        String encoded = URLEncoder.encode(HOSTILE, UTF_8);

        for (String place : List.of(
                "",
                "failed?error=" + encoded,
                "failed-events?subscription=" + encoded,
                "subscription?name=" + encoded,
                "replay-from?name=" + encoded,
                "skip?all=true",
                "message?id=" + message,
                "activity",
                "find?q=x" + encoded,
                "events?id=" + encoded,
                "find?q=" + encoded)) {
            page.navigate(home + place);
            assertThat(page.locator("main").innerText()).as(place).contains(HOSTILE);
            assertThat(page.evaluate("[document.querySelectorAll('#planted, body script').length,"
                            + " document.documentElement.scrollWidth]"))
                    .as(place)
                    .isEqualTo(List.of(0, 360));
        }
        click(LINK, "The event with this id");
        assertThat(page.locator(".payload")).hasText(HOSTILE);
        page.locator(".facts a").first().click();
        assertThat(page.locator("h1")).hasText(HOSTILE + "\\u202E");
        assertThat(page.locator(".blocker")).containsText("Version 1 is FAILED");
    }

    @Test
    void anOpenPageFollowsTheStateAndSaysWhenItCannot() throws IOException {
        shop = new Shop(PostgresServer.shared());
        open(Dashboard.builder(), new Browser.NewPageOptions());
        page.clock().install();
        page.navigate(home + "subscription?name=ledger");
        click(LINK, "Pause");
        click(BUTTON, "Pause");
        assertThat(page.locator("h1")).hasText("ledger Paused");

        page.navigate(home);
        assertThat(page.locator("h1")).hasText("All is well");
        page.locator("#subscriptions td a").focus();
        shop.setAside(Map.of(), "?");
        hurryUntil(page.getByText("1 thing needs a person"));
        assertThat(page.locator(":focus")).hasText("ledger");

        shop.operations.resume("ledger");
        shop.fail(Shop.paid("a", "A"), "No rate");
        shop.fail(Shop.paid("b", "B"), "No rate");
        shop.fail(Shop.paid("c", "C"), "Closed");
        page.navigate(home + "failed");
        Locator second = page.locator("#groups small a").nth(1);
        second.focus();
        shop.fail(Shop.paid("d", "D"), "No rate");
        hurryUntil(page.getByText("4 events with 2 errors"));
        assertThat(second).isFocused();
        shop.operations.skip(Failures.all(), "a test");
        hurryUntil(page.getByText("Nothing is FAILED"));
        assertThat(page.locator("#groups")).isFocused();

        shop.stopServing();
        hurryUntil(page.getByText("The dashboard does not answer. What is shown is from"));
    }

    private void hurryUntil(Locator shown) {
        Wait.until(() -> {
            page.clock().fastForward(3000);
            return shown.isVisible();
        });
    }

    private void open(Dashboard.Builder dashboard, Browser.NewPageOptions options) throws IOException {
        home = shop.serve(dashboard.build(shop.operations));
        page = chromium.browser.newPage(options);
        page.setDefaultTimeout((double) Wait.DEADLINE.toMillis());
        page.onRequest(request -> requests.add(request.url()));
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            // A refusal's status is logged too. The policy's violations read otherwise.
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                complaints.add(message.text());
            }
        });
    }

    private void click(AriaRole role, String name) {
        page.getByRole(role, new Page.GetByRoleOptions().setName(name)).click();
    }
}
