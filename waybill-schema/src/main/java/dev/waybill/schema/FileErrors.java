package dev.waybill.schema;

import dev.waybill.SetupException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** The JDK's messages for the commonest faults are only the path. */
final class FileErrors {

    private FileErrors() {}

    static SetupException cannot(String action, Object path, IOException error) {
        String why = error.getMessage();
        if (error instanceof NoSuchFileException) {
            why = "there is no such file or folder";
        } else if (error instanceof AccessDeniedException) {
            why = "permission is denied";
        } else if (error instanceof NotDirectoryException) {
            why = "it is not a folder";
        }
        return new SetupException("Cannot " + action + " " + path + ": " + why + ".", error);
    }
}
