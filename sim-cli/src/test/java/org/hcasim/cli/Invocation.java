package org.hcasim.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import org.hcasim.core.param.JsonReader;

/** One command line, run in this JVM. */
record Invocation(int status, String out, String err) {
  static final Path CHECKOUT =
      Path.of(System.getProperty("hcasim.checkout")).toAbsolutePath().normalize();

  static Invocation of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int status = Main.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Invocation(status, out.toString(), err.toString());
  }

  JsonNode json() {
    return JsonReader.read(out, "standard output").toJson();
  }
}
