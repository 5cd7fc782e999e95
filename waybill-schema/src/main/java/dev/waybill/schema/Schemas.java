package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.spi.InternalApi;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.Sealer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON Schema for each event type that has one, and the keyring. Give it to {@link dev.waybill.WaybillBuilder#schemas}. */
public final class Schemas implements PayloadRules {

    private final Map<String, Validator> validators = new HashMap<>();
    private final Map<String, SensitiveFields> sensitive = new HashMap<>();
    private final Map<String, List<SensitiveFields.Rule>> outlines = new HashMap<>();
    private final @Nullable Keyring keyring;

    private Schemas(List<SchemaFile> files, @Nullable Keyring keyring) {
        this.keyring = keyring;
        for (SchemaCompiler.Compiled each : new SchemaCompiler(files).compile()) {
            validators.put(each.type(), new Validator(each.schema()));
            outlines.put(each.type(), each.outline());
            if (!each.fields().isEmpty()) {
                sensitive.put(each.type(), each.fields());
            }
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    @InternalApi
    @Override
    public boolean covers(String type) {
        return validators.containsKey(type);
    }

    @InternalApi
    @Override
    public List<Violation> violations(String type, byte[] payload, Set<String> unseen) {
        Validator validator = validators.get(type);
        return validator == null ? List.of() : validator.violations(payload, unseen);
    }

    @InternalApi
    @Override
    @SuppressWarnings("exports")
    public Map<String, SensitiveFields> sensitiveFields() {
        return Collections.unmodifiableMap(sensitive);
    }

    @InternalApi
    @Override
    @SuppressWarnings("exports")
    public List<SensitiveFields.Rule> outline(String type) {
        return outlines.getOrDefault(type, List.of());
    }

    @InternalApi
    @Override
    public Optional<Sealer> sealer() {
        return Optional.ofNullable(keyring);
    }

    /** Each call reads its files at once. Every mistake is a {@link dev.waybill.SetupException} that names the file. */
    public static final class Builder {

        private final List<SchemaFile> files = new ArrayList<>();
        private @Nullable Keyring keyring;

        private Builder() {}

        /** Adds each {@code <type>.json} in a folder. Files in its subfolders are only there for {@code $ref}. */
        public Builder folder(Path folder) {
            files.addAll(SchemaFolders.inFolder(Objects.requireNonNull(folder, "folder")));
            return this;
        }

        /** Like {@link #folder}, for a folder such as {@code schemas} on the class path. */
        public Builder classpath(String folder) {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            return classpath(folder, loader == null ? Schemas.class.getClassLoader() : loader);
        }

        public Builder classpath(String folder, ClassLoader loader) {
            files.addAll(SchemaFolders.onClassPath(Objects.requireNonNull(folder, "folder"), loader));
            return this;
        }

        /** Adds one type's schema. */
        public Builder schema(String type, String json) {
            files.add(new SchemaFile(type + ".json", "The schema of " + type, json.getBytes(UTF_8)));
            return this;
        }

        /** Without one, a node validates and relays, and can neither seal nor open. */
        public Builder keyring(Keyring keyring) {
            this.keyring = Objects.requireNonNull(keyring, "keyring");
            return this;
        }

        public Schemas build() {
            return new Schemas(List.copyOf(files), keyring);
        }
    }
}
