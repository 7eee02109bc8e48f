package org.hcasim.lab.study;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.hcasim.core.BadInputException;

/** The SHA-256 of a file that a scenario names, by which a study sees that the file has changed. */
public final class FileDigest {
  private FileDigest() {}

  public static HashCode of(Path file) {
    try {
      return MoreFiles.asByteSource(file).hash(Hashing.sha256());
    } catch (IOException e) {
      throw new BadInputException(file + ": the trace, schedule or program cannot be read", e);
    }
  }
}
