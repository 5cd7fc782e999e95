package dev.waybill.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Intake;
import dev.waybill.webhook.Verdict;
import dev.waybill.webhook.WebhookVerifier;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Verifies a request, and answers once the inbox has committed it. */
final class WebhookServlet extends HttpServlet {

    /** The request's attribute with {@link WebhookFilter}'s verdict. Each route has its own, since a request can be forwarded. */
    final String verdictAttribute = WebhookServlet.class.getName() + ".verdict." + UUID.randomUUID();

    private final WebhookVerifier verifier;
    private final Supplier<Intake> intake;

    WebhookServlet(WebhookVerifier verifier, Supplier<Intake> intake) {
        this.verifier = verifier;
        this.intake = intake;
    }

    /** A request that the application has forwarded here has no verdict yet. */
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Verdict verdict = request.getAttribute(verdictAttribute) instanceof Verdict early ? early : verify(request);
        request.removeAttribute(verdictAttribute);
        answer(verdict.storeIn(intake.get()), request, response);
    }

    Verdict verify(HttpServletRequest request) throws IOException {
        return verifier.verify(headers(request), request.getInputStream());
    }

    static void answer(Verdict verdict, HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] reason = verdict.reason().getBytes(UTF_8);
        response.setStatus(verdict.status());
        response.setContentType("text/plain;charset=UTF-8");
        response.setContentLength(reason.length);
        response.getOutputStream().write(reason);
        if (verdict.status() == HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE) {
            response.flushBuffer();
            WebhookVerifier.discard(request.getInputStream());
        }
    }

    private static Map<String, List<String>> headers(HttpServletRequest request) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : Collections.list(request.getHeaderNames())) {
            headers.put(name.toLowerCase(Locale.ROOT), Collections.list(request.getHeaders(name)));
        }
        return headers;
    }
}
