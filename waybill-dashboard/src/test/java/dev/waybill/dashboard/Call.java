package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A request that is handed to a dashboard without a socket, so that it can claim any address. */
final class Call implements DashboardRequest {
    @SuppressWarnings("ArrayRecordComponent")
    record Answer(int status, List<Map.Entry<String, String>> headers, byte[] bytes) {
        String text() {
            return new String(bytes, UTF_8);
        }

        List<String> header(String name) {
            return headers.stream()
                    .filter(header -> header.getKey().equals(name))
                    .map(Map.Entry::getValue)
                    .toList();
        }

        JsonNode json() {
            try {
                return new ObjectMapper().readTree(bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(text(), e);
            }
        }
    }

    private final String method;
    private final String[] target;
    private final String body;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String address = "127.0.0.1";
    private String user;

    Call(String method, String target, String body) {
        this.method = method;
        this.target = target.split("\\?", 2);
        this.body = body;
        headers.put("Host", "localhost:8470");
    }

    static Call get(String target) {
        return new Call("GET", target, "");
    }

    /** Single quotes stand for double ones. */
    static Call post(String target, String json) {
        return new Call("POST", target, json.replace('\'', '"')).with("Content-Type", "application/json");
    }

    static Call form(String target, String fields) {
        return new Call("POST", target, fields).with("Content-Type", "application/x-www-form-urlencoded");
    }

    Call with(String header, String value) {
        headers.put(header, value);
        return this;
    }

    Call from(String otherAddress) {
        address = otherAddress;
        return this;
    }

    Call as(String name) {
        user = name;
        return this;
    }

    Answer to(Dashboard dashboard) {
        DashboardResponse response = dashboard.handle(this);
        return new Answer(response.status(), response.headers(), response.body());
    }

    @Override
    public String method() {
        return method;
    }

    @Override
    public String mountPath() {
        return Shop.MOUNT;
    }

    @Override
    public String path() {
        return "/" + target[0];
    }

    @Override
    public String query() {
        return target.length == 2 ? target[1] : null;
    }

    @Override
    public String header(String name) {
        return headers.get(name);
    }

    @Override
    public InputStream body() {
        return new ByteArrayInputStream(body.getBytes(UTF_8));
    }

    @Override
    public String remoteAddress() {
        return address;
    }

    @Override
    public boolean secure() {
        return false;
    }

    @Override
    public String user() {
        return user;
    }
}
