package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a mock checkout, with a Maven that counts its builds and a Java that echoes. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
  @TempDir Path folder;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    source = write(checkout.resolve("sim-cli/src/main/Main.java"), "");
    for (String file : List.of("pom.xml", "sim-cli/pom.xml", "scenarios/write-bw.json")) {
      write(checkout.resolve(file), "");
    }
    write(checkout.resolve("hcasim"), Files.readString(Invocation.CHECKOUT.resolve("hcasim")));
    write(folder.resolve("bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    write(
        folder.resolve("bin/mvn"),
        "#!/bin/sh\necho chatter; echo >> builds; sleep 0.2; mkdir -p sim-cli/target; touch sim-cli/target/hcasim.jar\n");
    Files.createSymbolicLink(folder.resolve("bin/link"), Path.of("../a checkout/hcasim"));
  }

  @Test
  void launchesAtOnceShareOneBuildWhoseChatterStaysOffStandardOutput() throws Exception {
    List<Process> launches = List.of(launch("", "run", "a b.json"), launch("", "run", "a b.json"));

    for (Process launch : launches) {
      assertThat(output(launch)).endsWith("hcasim.jar\nrun\na b.json\n").doesNotContain("chatter");
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void buildsAgainOnlyAfterASourceChanges() throws Exception {
    output(launch("", "run"));
    Files.setLastModifiedTime(checkout.resolve("scenarios/write-bw.json"), afterTheBuild());
    output(launch("", "run"));
    assertThat(builds()).isEqualTo(1);

    Files.setLastModifiedTime(source, afterTheBuild());
    output(launch("", "run"));
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aChosenCollectorReplacesTheLaunchersOwn() throws Exception {
    assertThat(output(launch("-Xmx1g -XX:+UseG1GC", "run")))
        .contains("-Xmx1g\n-XX:+UseG1GC\n")
        .containsOnlyOnce("GC\n");
  }

  private FileTime afterTheBuild() throws IOException {
    return FileTime.from(
        Files.getLastModifiedTime(checkout.resolve("sim-cli/target/hcasim.jar"))
            .toInstant()
            .plusMillis(1));
  }

  private Process launch(String javaOptions, String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(folder.resolve("bin/link").toString()));
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().put("HCASIM_JAVA_OPTS", javaOptions);
    return builder.start();
  }

  private static String output(Process process) throws IOException, InterruptedException {
    String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    return text;
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text).toFile().setExecutable(true);
    return file;
  }
}
