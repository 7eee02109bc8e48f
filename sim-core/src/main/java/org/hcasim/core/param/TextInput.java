package org.hcasim.core.param;

import com.google.common.io.CharStreams;
import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.XmlStreamReader;
import org.hcasim.core.BadInputException;

/** The one place where a user's bytes become text: UTF-8, or what a byte-order mark says. */
public final class TextInput {
  public static final int MAX_BYTES = 16 << 20;

  private TextInput() {}

  /** Streams text of any length. Closing the reader closes {@code bytes}. */
  public static Reader reader(InputStream bytes) throws IOException {
    return XmlStreamReader.builder().setInputStream(bytes).get();
  }

  /** The text of a file of at most {@link #MAX_BYTES}. */
  public static String read(Path file) {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new BadInputException(
          file + (Files.exists(file) ? ": this is a folder, not a file" : ": no such file"));
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** The text of a stream of at most {@link #MAX_BYTES}, which errors call {@code source}. */
  public static String read(InputStream in, String source) {
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInputException(
            source + ": it is larger than the limit of " + Unit.SIZE.format(MAX_BYTES));
      }
      return CharStreams.toString(reader(new ByteArrayInputStream(bytes)));
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /** A file that ships in the jar, beside a class. */
  public static String bundled(Class<?> neighbour, String name) {
    try {
      return Resources.toString(Resources.getResource(neighbour, name), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static BadInputException unreadable(String source, IOException cause) {
    return new BadInputException(source + ": cannot be read (" + cause + ")", cause);
  }
}
