package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.path.PathType;
import dev.waybill.SetupException;
import dev.waybill.spi.SensitiveFields;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Turns files into validators and sensitive fields, and finds every mistake that can be found before an event comes. */
final class SchemaCompiler {

    private static final Pattern TYPE = Pattern.compile("[^.*\\s]+(\\.[^.*\\s]+)*");

    record Compiled(String type, Schema schema, List<SensitiveFields.Rule> outline) {

        SensitiveFields fields() {
            return SensitiveFields.of(outline);
        }
    }

    private final List<SchemaFile> files;
    private final Documents documents;
    private final SchemaRegistry registry;
    private final Set<JsonNode> reached = Collections.newSetFromMap(new IdentityHashMap<>());

    SchemaCompiler(List<SchemaFile> files) {
        this.files = files;
        this.documents = new Documents(files);
        Map<String, Dialect> dialects = new HashMap<>();
        this.registry = SchemaRegistry.builder()
                .defaultDialectId(Dialects.getDraft202012().getId())
                .dialectRegistry((id, asking) -> dialects.computeIfAbsent(id, unknown -> withOurAdditions(id, asking)))
                .schemaLoader(documents)
                .nodeReader(documents)
                .schemaRegistryConfig(SchemaRegistryConfig.builder()
                        .formatAssertionsEnabled(true)
                        .pathType(PathType.JSON_POINTER)
                        .locale(Locale.ENGLISH)
                        .build())
                .build();
    }

    List<Compiled> compile() {
        Map<SchemaFile, Compiled> all = new LinkedHashMap<>();
        for (SchemaFile file : files) {
            Markers.requireWellSpelt(file, documents.tree(file));
            Schema schema = withName(file, () -> load(file));
            String type = file.type();
            if (type != null) {
                all.put(file, new Compiled(type, schema, withName(file, () -> FieldReader.read(schema, reached))));
            }
        }
        files.forEach(file -> Markers.requireReached(file, documents.tree(file), reached));
        Map<String, Compiled> byType = new LinkedHashMap<>();
        all.forEach((file, compiled) -> {
            if (standsForItsType(file, compiled) && byType.put(compiled.type(), compiled) != null) {
                throw file.mistake("is the second for the type " + compiled.type() + ". Remove one.");
            }
        });
        return List.copyOf(byType.values());
    }

    /** A file that is sensitive as a whole, or has no type's name, can be a part of others. */
    private boolean standsForItsType(SchemaFile file, Compiled compiled) {
        boolean whole = !compiled.fields()
                .find("0".getBytes(UTF_8))
                .orElseThrow()
                .values()
                .isEmpty();
        if (!whole && TYPE.matcher(compiled.type()).matches()) {
            return true;
        }
        if (documents.isReferredTo(file)) {
            return false;
        }
        throw file.mistake(
                whole
                        ? "marks the whole payload as sensitive. Mark its fields."
                        : "is not named for an event type. Name it like sales.invoice.paid.json.");
    }

    private Schema load(SchemaFile file) {
        JsonNode tree = documents.tree(file);
        String dialect = tree.path("$schema").asText(Dialects.getDraft202012().getId());
        Schema schema = registry.getSchema(SchemaLocation.of(Documents.address(file)), tree);
        registry
                .getSchema(
                        SchemaLocation.of(schema.getSchemaContext().getDialect().getId()))
                .validate(
                        tree,
                        (ExecutionContext context) ->
                                context.executionConfig(config -> config.formatAssertionsEnabled(false)))
                .stream()
                .findFirst()
                .ifPresent(error -> {
                    throw new IllegalArgumentException("by " + dialect + ", " + error);
                });
        schema.initializeValidators();
        return schema;
    }

    private static <T> T withName(SchemaFile file, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            Throwable cause = e;
            while (cause.getCause() != null && !(cause instanceof IllegalArgumentException)) {
                cause = cause.getCause();
            }
            String why = Documents.readable(String.valueOf(cause.getMessage()))
                    .lines()
                    .findFirst()
                    .orElse("");
            throw new SetupException(file.label() + " cannot be used: " + why.replaceFirst("\\.?$", "."), e);
        }
    }

    /** Other unknown keywords get the validator's warning. */
    private static Dialect withOurAdditions(String id, SchemaRegistry registry) {
        return Dialect.builder(DefaultDialectRegistry.getInstance().getDialect(id, registry))
                .keyword(new AnnotationKeyword(Markers.SENSITIVE))
                .keyword(new AnnotationKeyword(Markers.BLIND_INDEX))
                .format(EmailFormat.ASCII)
                .format(EmailFormat.INTERNATIONAL)
                .build();
    }
}
