package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.IncomingMessage;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** GitHub gives a delivery's id and its event's name in headers that it does not sign, and no time. This has all from the body. */
final class GitHubEvent {

    /** An event, and members that its bodies have. */
    private record Shape(String event, List<String> paths) {

        Shape(String event, String... paths) {
            this(event, List.of(paths));
        }

        boolean fits(JsonNode body) {
            return paths.stream().noneMatch(path -> body.at("/" + path).isMissingNode());
        }
    }

    /** The first that fits counts. A change here makes a repeat of a stored event look like another with its id. */
    private static final List<Shape> SHAPES = List.of(
            new Shape("ping", "zen"),
            new Shape("push", "pusher"),
            new Shape("create", "ref_type", "master_branch"),
            new Shape("delete", "ref_type"),
            new Shape("deployment_status", "deployment_status"),
            new Shape("deployment_protection_rule", "deployment_callback_url"),
            new Shape("workflow_job", "workflow_job"),
            new Shape("deployment", "deployment"),
            new Shape("workflow_run", "workflow", "workflow_run"),
            new Shape("workflow_dispatch", "workflow", "inputs"),
            new Shape("repository_dispatch", "client_payload"),
            new Shape("check_run", "check_run"),
            new Shape("check_suite", "check_suite"),
            new Shape("status", "sha", "context"),
            new Shape("pull_request_review", "pull_request", "review"),
            new Shape("pull_request_review_comment", "pull_request", "comment"),
            new Shape("pull_request_review_thread", "pull_request", "thread"),
            new Shape("pull_request", "pull_request"),
            new Shape("merge_group", "merge_group"),
            new Shape("issue_comment", "issue", "comment"),
            new Shape("issues", "issue"),
            new Shape("discussion_comment", "discussion", "comment"),
            new Shape("discussion", "discussion"),
            new Shape("release", "release"),
            new Shape("fork", "forkee"),
            new Shape("star", "starred_at"),
            new Shape("sponsorship", "sponsorship"),
            new Shape("marketplace_purchase", "marketplace_purchase"),
            new Shape("installation_repositories", "repositories_added"),
            new Shape("installation", "installation/app_id"));

    private static final String FORM = "payload=";
    /** That of a repository_dispatch is any text. */
    private static final Pattern ACTION = Pattern.compile("[\\w-]{1,100}");

    /** None of them can be later than the event. */
    private static final List<String> TIMES =
            List.of("created_at", "updated_at", "pushed_at", "submitted_at", "completed_at", "starred_at");

    private static final Set<String> WRITTEN_BY_USERS = Set.of("client_payload", "inputs");

    private GitHubEvent() {}

    static IncomingMessage read(byte[] signed) {
        byte[] body = withoutForm(signed);
        JsonNode json = SignedBody.json(body);
        Map<String, String> attributes = new HashMap<>(Map.of("id", SignedBody.digest(body), "type", type(json)));
        latestTime(json).ifPresent(time -> attributes.put("time", time.toString()));
        return IncomingMessage.of(attributes, Map.of(), "application/json", body);
    }

    /** The body says whether it is a form, since the content type is not signed. Latin-1 keeps each byte as it is. */
    private static byte[] withoutForm(byte[] body) {
        if (!new String(body, 0, Math.min(body.length, FORM.length()), ISO_8859_1).equals(FORM)) {
            return body;
        }
        try {
            return URLDecoder.decode(new String(body, ISO_8859_1).substring(FORM.length()), ISO_8859_1)
                    .getBytes(ISO_8859_1);
        } catch (IllegalArgumentException setAsideAsItCame) {
            return body;
        }
    }

    private static String type(JsonNode body) {
        String event = SHAPES.stream()
                .filter(shape -> shape.fits(body))
                .map(Shape::event)
                .findFirst()
                .orElse("other");
        String action = body.path("action").asText("");
        return "github." + event + (ACTION.matcher(action).matches() ? "." + action : "");
    }

    /** By this the inbox knows a replay that comes after its claim was pruned. */
    private static Optional<Instant> latestTime(JsonNode body) {
        Stream<JsonNode> members = body.properties().stream()
                .filter(member -> !WRITTEN_BY_USERS.contains(member.getKey()))
                .map(Map.Entry::getValue);
        return Stream.concat(Stream.of(body), members)
                .flatMap(object -> TIMES.stream().map(object::path))
                .flatMap(value -> time(value).stream())
                .max(Comparator.naturalOrder());
    }

    /** A push has seconds where other events have text. */
    private static Optional<Instant> time(JsonNode value) {
        try {
            if (value.isTextual()) {
                return Optional.of(OffsetDateTime.parse(value.asText()).toInstant());
            }
            return value.isNumber() ? Optional.of(Instant.ofEpochSecond(value.asLong())) : Optional.empty();
        } catch (DateTimeException unknownForm) {
            return Optional.empty();
        }
    }
}
