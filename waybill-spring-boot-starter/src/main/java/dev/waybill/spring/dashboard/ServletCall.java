package dev.waybill.spring.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.dashboard.DashboardRequest;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.security.Principal;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.util.StringUtils;
import org.springframework.web.util.ServletRequestPathUtils;

/** A servlet request, as the dashboard wants it. */
record ServletCall(HttpServletRequest request, String mountPath, boolean readOnly, boolean trustsLogin)
        implements DashboardRequest {
    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        String path = ServletRequestPathUtils.getCachedPathValue(request);
        return path.startsWith(mountPath) ? path.substring(mountPath.length()) : path;
    }

    @Override
    public @Nullable String query() {
        return request.getQueryString();
    }

    @Override
    public @Nullable String header(String name) {
        String value = asReceived().getHeader(name);
        // HTTP/2 has no such header.
        return value == null && name.equalsIgnoreCase("Host")
                ? asReceived().getServerName() + ":" + asReceived().getServerPort()
                : value;
    }

    /** A filter that looked for a parameter, as Spring Security's CSRF filter does, has used up a form's body. */
    @Override
    public InputStream body() throws IOException {
        if (!StringUtils.startsWithIgnoreCase(request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            return request.getInputStream();
        }
        StringJoiner form = new StringJoiner("&");
        request.getParameterMap().forEach((name, values) -> {
            for (String value : values) {
                form.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
            }
        });
        return new ByteArrayInputStream(form.toString().getBytes(UTF_8));
    }

    @Override
    public String remoteAddress() {
        return asReceived().getRemoteAddr();
    }

    @Override
    public boolean secure() {
        return request.isSecure();
    }

    @Override
    public @Nullable String user() {
        Principal principal = request.getUserPrincipal();
        return principal == null || !trustsLogin ? null : principal.getName();
    }

    /** Without Spring Security there is no such attribute, and its class is never loaded. */
    @Override
    public Map<String, String> formFields() {
        Object attribute = request.getAttribute("org.springframework.security.web.csrf.CsrfToken");
        if (attribute == null) {
            return Map.of();
        }
        CsrfToken token = (CsrfToken) attribute;
        return Map.of(token.getParameterName(), token.getToken());
    }

    /** Spring's filter for forwarded headers believes the caller about its address, and hides that it did. */
    private HttpServletRequest asReceived() {
        ServletRequest inner = request;
        while (inner instanceof ServletRequestWrapper wrapper) {
            inner = wrapper.getRequest();
        }
        return (HttpServletRequest) inner;
    }
}
