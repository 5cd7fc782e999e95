package dev.waybill.cli.config;

import static dev.waybill.cli.config.Mistakes.NO_LINE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A file as YAML's nodes. No object is made from them, so a tag can run no code and an alias is never expanded. */
final class YamlTree {

    static final String GIVE_SETTINGS = "Give settings here, each as a name, a colon, a space and a value.";

    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_ALIASES = 500;
    private static final int MAX_DEPTH = 20;

    private YamlTree() {}

    static Node read(Path file, Mistakes mistakes) {
        String text = text(file, mistakes);
        LoaderOptions limits = new LoaderOptions();
        limits.setMaxAliasesForCollections(MAX_ALIASES);
        limits.setNestingDepthLimit(MAX_DEPTH);
        List<Node> documents = new ArrayList<>();
        try {
            new Yaml(limits).composeAll(new StringReader(text)).forEach(documents::add);
        } catch (YAMLException e) {
            throw mistakes.fatal(SyntaxErrors.line(e, text), SyntaxErrors.explain(e, text));
        } catch (NumberFormatException e) {
            // The scanner lets this out for an escape that is beyond Unicode.
            throw mistakes.fatal(NO_LINE, SyntaxErrors.BACKSLASH);
        }
        documents.removeIf(document -> document.getTag().equals(Tag.NULL));
        if (documents.isEmpty()) {
            throw mistakes.fatal(NO_LINE, "The file holds no settings.");
        }
        if (documents.size() > 1) {
            throw mistakes.fatal(lineOf(documents.get(1)), "A second document begins here. Remove the ---.");
        }
        if (!(documents.get(0) instanceof MappingNode top)) {
            throw mistakes.fatal(lineOf(documents.get(0)), GIVE_SETTINGS);
        }
        return top;
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static String text(Path file, Mistakes mistakes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw mistakes.fatal(NO_LINE, "The file is larger than 1 MiB.");
            }
            StringWriter text = new StringWriter();
            try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
                reader.transferTo(text);
            }
            return text.toString();
        } catch (NoSuchFileException e) {
            throw mistakes.fatal(NO_LINE, "There is no such file.");
        } catch (AccessDeniedException e) {
            throw mistakes.fatal(NO_LINE, "This user may not read the file.");
        } catch (CharacterCodingException e) {
            throw mistakes.fatal(NO_LINE, "The file is neither UTF-8 nor UTF-16. Save it as UTF-8.");
        } catch (IOException e) {
            throw mistakes.fatal(NO_LINE, "The file cannot be read: " + e.getMessage() + ".");
        }
    }
}
