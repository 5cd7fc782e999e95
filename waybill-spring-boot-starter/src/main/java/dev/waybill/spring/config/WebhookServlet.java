package dev.waybill.spring.config;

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
import java.util.function.Supplier;

/** Verifies a request, and answers once the inbox has committed it. */
final class WebhookServlet extends HttpServlet {

    private final WebhookVerifier verifier;
    private final Supplier<Intake> intake;
    private final int maxBodyBytes;

    WebhookServlet(WebhookVerifier verifier, Supplier<Intake> intake, int maxBodyBytes) {
        this.verifier = verifier;
        this.intake = intake;
        this.maxBodyBytes = maxBodyBytes;
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = request.getInputStream().readNBytes(maxBodyBytes + 1);
        Verdict verdict = body.length > maxBodyBytes
                ? new Verdict(413, "The body has more than " + maxBodyBytes + " bytes.", null)
                : verifier.receive(headers(request), body, intake.get());
        response.setStatus(verdict.status());
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter().print(verdict.reason());
    }

    private static Map<String, List<String>> headers(HttpServletRequest request) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : Collections.list(request.getHeaderNames())) {
            headers.put(name.toLowerCase(Locale.ROOT), Collections.list(request.getHeaders(name)));
        }
        return headers;
    }
}
