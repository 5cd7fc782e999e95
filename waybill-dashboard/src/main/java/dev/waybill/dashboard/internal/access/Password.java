package dev.waybill.dashboard.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Refusal;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The shared password. A session is a cookie signed with it, so nothing is stored, any process with the password
 * accepts it, and changing the password ends them all.
 */
public final class Password {
    private static final int LEAST_LENGTH = 12;
    private static final Duration SESSION = Duration.ofHours(12);
    private static final String COOKIE = "session";

    private final SecretKeySpec key;
    private final String fingerprint;
    private final InstantSource clock;
    private final Guesses guesses;

    public Password(String password) {
        this(password, InstantSource.system());
    }

    Password(String password, InstantSource clock) {
        // A secret that was saved in a file often ends in a line break, which no form can send.
        String stripped = password.strip();
        if (stripped.length() < LEAST_LENGTH) {
            throw new IllegalArgumentException(
                    "The dashboard's password is too short. Give it at least " + LEAST_LENGTH + " characters.");
        }
        this.key = new SecretKeySpec(stripped.getBytes(UTF_8), "HmacSHA256");
        this.fingerprint = sign("password " + stripped);
        this.clock = clock;
        this.guesses = new Guesses(clock);
    }

    public void signIn(String name, String given, String address, Cookies cookies) {
        String claim = clock.instant().plus(SESSION).getEpochSecond() + " " + checkedName(name);
        verify(given, address);
        cookies.set(COOKIE, sign("session " + claim) + " " + claim);
    }

    public static void signOut(Cookies cookies) {
        cookies.remove(COOKIE);
    }

    /** The name in a session that is genuine and has not ended. */
    Optional<String> inSession(Cookies cookies) {
        return cookies.get(COOKIE)
                .map(session -> session.split(" ", 3))
                .filter(parts -> parts.length == 3 && same(parts[0], sign("session " + parts[1] + " " + parts[2])))
                .filter(parts -> Long.parseLong(parts[1]) > clock.instant().getEpochSecond())
                .map(parts -> parts[2]);
    }

    /** The name to record for a request that has the password in its Authorization. */
    Optional<String> inHeader(DashboardRequest request) {
        String[] header =
                Objects.requireNonNullElse(request.header("Authorization"), "").split(" +", 2);
        if (header.length == 2 && header[0].equalsIgnoreCase("Bearer")) {
            verify(header[1], request.remoteAddress());
            return Optional.of("token");
        }
        if (header.length == 2 && header[0].equalsIgnoreCase("Basic")) {
            String[] pair = decode(header[1]).split(":", 2);
            verify(pair.length == 2 ? pair[1] : "", request.remoteAddress());
            return Optional.of(pair[0].isBlank() ? "token" : checkedName(pair[0]));
        }
        return Optional.empty();
    }

    private void verify(String given, String address) {
        if (!guesses.attempt(address, () -> same(sign("password " + given.strip()), fingerprint))) {
            throw new Refusal(401, "Sign in", "That is not the password.");
        }
    }

    private String sign(String text) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no " + key.getAlgorithm() + ".", e);
        }
    }

    static boolean same(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }

    private static String checkedName(String name) {
        if (name.isBlank() || name.length() > 80 || name.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.bad("Give your name, in up to 80 printable characters. Changes are recorded under it.");
        }
        return name.strip();
    }

    private static String decode(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }
}
