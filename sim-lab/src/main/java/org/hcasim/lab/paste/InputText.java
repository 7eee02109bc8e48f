package org.hcasim.lab.paste;

import java.nio.file.Path;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.TextInput;
import org.jspecify.annotations.Nullable;

/** The content of a file, or of standard input if the file is absent or {@code -}. */
public record InputText(String source, String text) {
  private static final String STANDARD_INPUT = "standard input";

  public static InputText read(@Nullable Path file) {
    return file == null || file.toString().equals("-")
        ? new InputText(STANDARD_INPUT, TextInput.read(System.in, STANDARD_INPUT))
        : new InputText(file.toString(), TextInput.read(file));
  }

  public void checkNotEmpty() {
    if (text.isBlank()) {
      throw new BadInputException(
          source + ": it is empty; see whether the command that should have written it failed");
    }
  }
}
