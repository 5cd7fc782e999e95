package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.path.PathType;
import dev.waybill.SetupException;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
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
    private static final Set<Kind> ABOUT_THE_SAME_VALUE = Set.of(Kind.ALSO, Kind.SEAL, Kind.INDEX);

    record Compiled(String type, Schema schema, List<Rule> outline, Set<JsonNode> subschemas) {

        SensitiveFields fields() {
            return SensitiveFields.of(outline);
        }

        boolean isSensitiveAsAWhole() {
            return !SensitiveFields.of(outline.stream()
                            .filter(rule -> ABOUT_THE_SAME_VALUE.contains(rule.kind()))
                            .toList())
                    .isEmpty();
        }
    }

    private final List<SchemaFile> files;
    private final Documents documents;
    private final SchemaRegistry registry;

    SchemaCompiler(List<SchemaFile> files) {
        this.files = files;
        this.documents = new Documents(files);
        Map<String, Dialect> dialects = new HashMap<>();
        this.registry = SchemaRegistry.builder()
                .defaultDialectId(Dialects.getDraft202012().getId())
                .dialectRegistry(
                        (id, asking) -> dialects.computeIfAbsent(id, unknown -> ExtendedDialects.of(id, asking)))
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
        Map<SchemaFile, Schema> schemas = new LinkedHashMap<>();
        for (SchemaFile file : files) {
            Markers.requireWellSpelt(file, documents.tree(file));
            schemas.put(file, withName(file, () -> load(file)));
        }
        Discriminators discriminators = new Discriminators(schemas.values());
        Map<SchemaFile, Compiled> all = new LinkedHashMap<>();
        schemas.forEach((file, schema) -> {
            String type = file.type();
            if (type != null) {
                Set<JsonNode> read = Collections.newSetFromMap(new IdentityHashMap<>());
                List<Rule> outline = withName(file, () -> FieldReader.read(schema, discriminators, read));
                all.put(file, new Compiled(type, schema, outline, read));
            }
        });
        Map<String, Compiled> byType = new LinkedHashMap<>();
        all.forEach((file, compiled) -> {
            if (standsForItsType(file, compiled) && byType.put(compiled.type(), compiled) != null) {
                throw file.mistake("is the second for the type " + compiled.type() + ". Remove one.");
            }
        });
        Set<JsonNode> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        byType.values().forEach(compiled -> reached.addAll(compiled.subschemas()));
        files.forEach(file -> Markers.requireReached(file, documents.tree(file), reached));
        all.forEach((file, compiled) -> compiled.fields()
                .problemWithSubjects()
                .filter(problem -> compiled.equals(byType.get(compiled.type())))
                .ifPresent(problem -> {
                    throw file.mistake("cannot be used: " + problem + ".");
                }));
        return List.copyOf(byType.values());
    }

    /** A file that is sensitive as a whole, or has no type's name, can be a part of others. */
    private boolean standsForItsType(SchemaFile file, Compiled compiled) {
        boolean whole = compiled.isSensitiveAsAWhole();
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
}
