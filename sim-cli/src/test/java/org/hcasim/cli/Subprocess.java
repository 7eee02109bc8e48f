package org.hcasim.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts hcasim in a JVM of its own, for tests that kill it or give it another environment. */
final class Subprocess {
  private Subprocess() {}

  static List<String> command(String... jvmFlags) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    words.addAll(List.of(jvmFlags));
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return words;
  }

  static Process start(List<String> command, List<String> args) throws IOException {
    return new ProcessBuilder(Stream.concat(command.stream(), args.stream()).toList())
        .redirectErrorStream(true)
        .start();
  }
}
