package org.hcasim.lab.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.lab.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiGuideTest {
  @Test
  void theGuidesProgramCompilesAndRuns(@TempDir Path folder)
      throws IOException, InterruptedException {
    String guide = Files.readString(Checkout.path("docs/api.md"));
    Matcher program = Pattern.compile("(?s)```java\n(.*?)```").matcher(guide);
    assertThat(program.find()).isTrue();
    Path source = Files.writeString(folder.resolve("DepthStudy.java"), program.group(1));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Process process =
        new ProcessBuilder(
                java,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .containsPattern("(?m)^64: 9[012]\\.\\d+ Gb/s$");
    assertThat(process.waitFor()).isZero();
  }
}
