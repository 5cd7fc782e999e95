package dev.waybill.cli;

import dev.waybill.Migrations;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** The release, as the build wrote it down. */
final class Version implements IVersionProvider {

    @Override
    public String[] getVersion() throws IOException {
        Properties build = new Properties();
        try (InputStream in = Objects.requireNonNull(Version.class.getResourceAsStream("version.properties"))) {
            build.load(in);
        }
        return new String[] {
            "waybill " + build.getProperty("version") + " (schema version " + Migrations.latestVersion() + ")"
        };
    }
}
