package org.hcasim.lab.result;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.hcasim.core.BadInputException;

/** Writes files whole or not at all, so that a crash or a full disk harms no earlier result. */
public final class OutputFiles {
  private static final int MAX_NAME_LENGTH = 80;
  private static final CharMatcher SAFE =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.anyOf("0123456789-_."));

  /** The text of a file, streamed. */
  @FunctionalInterface
  public interface Content {
    void writeTo(Writer out) throws IOException;

    static Content of(String text) {
      return out -> out.write(text);
    }
  }

  private OutputFiles() {}

  /** {@code results/runs/NAME}. A name that had to be changed gains a hash, to stay distinct. */
  public static Path defaultFolder(String name) {
    String safe = CharMatcher.anyOf("._-").trimFrom(SAFE.negate().collapseFrom(name, '_'));
    if (safe.isEmpty() || safe.length() > MAX_NAME_LENGTH || !safe.equals(name)) {
      String hash = Hashing.crc32().hashString(name, StandardCharsets.UTF_8).toString();
      safe =
          (safe.isEmpty() ? "run" : safe.substring(0, Math.min(safe.length(), MAX_NAME_LENGTH)))
              + "-"
              + hash;
    }
    return Path.of("results", "runs", safe);
  }

  /** Refuses a folder that cannot take files, before a long run is spent. It makes nothing. */
  public static void checkFolder(Path folder) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      String why = Files.isDirectory(existing) ? " is not writable" : " is a file, not a folder";
      throw new BadInputException("cannot write to " + folder + ": " + existing + why);
    }
  }

  public static void write(Path file, String text) {
    write(Map.of(file, Content.of(text)));
  }

  /**
   * Writes every file aside, in UTF-8, and only then moves them all into place.
   *
   * @throws UncheckedIOException with a sentence for the user
   */
  public static void write(Map<Path, Content> files) {
    // Files.createTempFile would make the result private to its owner, and is slow to start.
    SplittableRandom names = new SplittableRandom();
    Map<Path, Path> drafts = new LinkedHashMap<>();
    try {
      files.forEach(
          (file, content) -> {
            Path draft = file.resolveSibling("." + Long.toHexString(names.nextLong()) + ".tmp");
            drafts.put(file, draft);
            writeDraft(file, draft, content);
          });
      drafts.forEach(OutputFiles::moveIntoPlace);
    } finally {
      drafts.values().forEach(draft -> draft.toFile().delete());
    }
  }

  private static void writeDraft(Path file, Path draft, Content content) {
    try {
      Path folder = draft.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try (Writer out =
          new BufferedWriter(
              new OutputStreamWriter(
                  Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW),
                  StandardCharsets.UTF_8))) {
        content.writeTo(out);
      }
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  private static void moveIntoPlace(Path file, Path draft) {
    try {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  private static UncheckedIOException failure(Path file, IOException e) {
    String reason = e instanceof FileSystemException refusal ? refusal.getReason() : e.getMessage();
    if (reason == null) {
      reason =
          e instanceof AccessDeniedException ? "permission denied" : "its folder cannot be made";
    }
    return new UncheckedIOException(
        "cannot write " + file + ": " + reason + ". Earlier results are unharmed.", e);
  }
}
