package io.github.sentplan;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** Files as the chunks in which they travel. */
final class Chunks {
    private static final int CHUNK_BYTES = 1 << 20;

    private Chunks() {}

    static List<ByteString> read(Path file) {
        try {
            byte[] content = Files.readAllBytes(file);
            List<ByteString> chunks = new ArrayList<>();
            for (int start = 0; start < content.length; start += CHUNK_BYTES) {
                chunks.add(ByteString.copyFrom(content, start, Math.min(CHUNK_BYTES, content.length - start)));
            }
            return chunks;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Replaces the file only by a whole one. */
    static void write(Path file, List<ByteString> chunks) {
        Path draft = file.resolveSibling("." + Transport.requestId() + ".tmp");
        try {
            try {
                Files.write(draft, ByteString.copyFrom(chunks).toByteArray());
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
