package org.hcasim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the output shown in the README and the guides with what the commands really print. */
class GuidesTest {
  private static final Path DOCS = Invocation.CHECKOUT.resolve("docs");

  @TempDir Path folder;

  static List<Path> guidesWithOutput() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (Path page : MoreFiles.listFiles(DOCS)) {
      if (page.toString().endsWith(".md") && Files.readAllLines(page).contains("```console")) {
        pages.add(page);
      }
    }
    return pages;
  }

  @Test
  void theReadmeShowsTheRealOutput() throws Exception {
    assertShowsTheRealOutput(DOCS.resolveSibling("README.md"));
  }

  @ParameterizedTest
  @MethodSource("guidesWithOutput")
  @EnabledIfEnvironmentVariable(
      named = "HCASIM_TEST_GUIDES",
      matches = ".+",
      disabledReason = "replaying every guide is slow; set HCASIM_TEST_GUIDES, as .ci/run does")
  void theGuideShowsTheRealOutput(Path page) throws Exception {
    if (page.endsWith("programs.md")) {
      Programs.require("gcc");
    }
    assertShowsTheRealOutput(page);
  }

  private void assertShowsTheRealOutput(Path page) throws Exception {
    String real = replay(page);
    if (System.getenv("HCASIM_UPDATE_DOCS") != null) {
      Files.writeString(page, real);
    }

    assertThat(page).as("renew it with docs/refresh").usingCharset(UTF_8).hasContent(real);
  }

  @Test
  void staleOutputIsReplacedAndInputIsKept() throws Exception {
    String page = "$ text\n```console\n$ cat in.txt\nabc\n$ tr a-z A-Z < in.txt\nSHOWN\n```\nend\n";

    assertThat(replay(Files.writeString(folder.resolve("page.md"), page)))
        .isEqualTo(page.replace("SHOWN", "ABC"));
  }

  private String replay(Path page) throws IOException, InterruptedException {
    Path launcher = folder.resolve("hcasim");
    Files.writeString(
        launcher, "#!/bin/sh\nexec '" + String.join("' '", Subprocess.command()) + "' \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Process replay =
        new ProcessBuilder(DOCS.resolve("replay").toString(), page.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String printed = new String(replay.getInputStream().readAllBytes(), UTF_8);
    assertThat(replay.waitFor()).as("%s", printed).isZero();
    return printed;
  }
}
