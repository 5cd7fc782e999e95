package dev.waybill.spring.config;

import dev.waybill.webhook.Verdict;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.util.ClassUtils;

/**
 * Verifies a webhook ahead of the application's filters, since one that asks for a parameter uses up a form's body. A genuine
 * request still goes through them, so that the application's rules for its path hold.
 */
final class WebhookFilter extends HttpFilter implements Ordered {

    private static final Logger log = LoggerFactory.getLogger(WebhookFilter.class);
    private static final boolean HAS_SECURITY = ClassUtils.isPresent(
            "org.springframework.security.web.csrf.CsrfFilter", WebhookFilter.class.getClassLoader());

    private final WebhookRoutes routes;

    WebhookFilter(WebhookRoutes routes) {
        this.routes = routes;
    }

    /** After Boot's filter for observations, so that refusals are counted. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 2;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        WebhookServlet route = request.getMethod().equals("POST") ? routes.servletOf(request) : null;
        if (route == null) {
            chain.doFilter(request, response);
            return;
        }
        Verdict verdict = route.verify(request);
        if (verdict.message() == null) {
            WebhookServlet.answer(verdict, request, response);
            return;
        }
        if (HAS_SECURITY) {
            // No page can make a browser send a signature.
            CsrfFilter.skipRequest(request);
        }
        request.setAttribute(route.verdictAttribute, verdict);
        chain.doFilter(request, response);
        if (request.getAttribute(route.verdictAttribute) != null) {
            log.warn(
                    "A filter answered a genuine webhook with {}, so it was not stored. In Spring Security, permit {}.",
                    response.getStatus(),
                    request.getServletPath());
        }
    }
}
