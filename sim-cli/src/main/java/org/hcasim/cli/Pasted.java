package org.hcasim.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The content of a file, or of standard input if the file is absent or {@code -}. */
final class Pasted {
  private final String source;
  private final byte[] bytes;

  private Pasted(String source, byte[] bytes) {
    this.source = source;
    this.bytes = bytes;
  }

  static Pasted read(@Nullable Path file) {
    if (file != null && !file.toString().equals("-")) {
      return new Pasted(file.toString(), JsonReader.bytesOf(file));
    }
    try {
      byte[] bytes = System.in.readNBytes(JsonReader.MAX_FILE_BYTES + 1);
      if (bytes.length > JsonReader.MAX_FILE_BYTES) {
        throw new BadInputException(
            "standard input is longer than " + Unit.SIZE.format(JsonReader.MAX_FILE_BYTES));
      }
      return new Pasted("standard input", bytes);
    } catch (IOException e) {
      throw new BadInputException("cannot read standard input: " + e.getMessage(), e);
    }
  }

  String source() {
    return source;
  }

  byte[] bytes() {
    return bytes;
  }
}
