package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * rdma-core's own tests, against the pinned list of their outcomes. HCASIM_UPDATE_DOCS=1 writes the
 * lists anew.
 */
class PyverbsTest {
  private static final Path RESOURCES = Invocation.CHECKOUT.resolve("sim-cli/src/test/resources");
  private static final Path SUITE = RESOURCES.resolve("programs/pyverbs_suite.py");
  private static final Path INSTALLED = Path.of("/usr/share/doc/rdma-core/tests/run_tests.py");
  private static final String PYTHON = "/usr/bin/python3";

  @TempDir static Path unpacked;

  @BeforeAll
  static void unpack() throws IOException, InterruptedException {
    Programs.require(PYTHON);
    if (!Files.exists(INSTALLED) && System.getenv("HCASIM_TEST_PROGRAMS") == null) {
      System.err.println("Skipping rdma-core's tests: python3-pyverbs has not installed them.");
      abort();
    }
    Process python =
        new ProcessBuilder(PYTHON, SUITE.toString(), "unpack", unpacked.toString()).start();
    assertThat(python.waitFor()).isZero();
  }

  @Test
  void noneOfTheQuickModulesFails() throws IOException {
    List<String> modules =
        List.of("test_addr", "test_cq", "test_device", "test_mr", "test_qp", "test_rdmacm");

    String outcomes = run("connectx-6", "ib:200", String.join(" ", modules));

    assertThat(comparable(outcomes))
        .containsExactlyElementsOf(
            comparable(Files.readString(pinned("connectx-6"))).stream()
                .filter(line -> modules.contains(line.substring(0, line.indexOf('.'))))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "connectx-6, ib:200",
    "connectx-5, roce:100",
    "thor, roce:100",
    "infinihost, ib:8",
    "infinihost-iii, ib:8"
  })
  @EnabledIfEnvironmentVariable(
      named = "HCASIM_TEST_PROGRAMS",
      matches = ".*",
      disabledReason = "the whole suite is slow; set HCASIM_TEST_PROGRAMS, as .ci/run does")
  void noneFailsOnAnyFamily(String adapter, String link) throws IOException {
    String outcomes = run(adapter, link, "");

    if (System.getenv("HCASIM_UPDATE_DOCS") != null) {
      Files.writeString(pinned(adapter), outcomes);
    }
    assertThat(comparable(outcomes))
        .containsExactlyElementsOf(comparable(Files.readString(pinned(adapter))));
  }

  private static String run(String adapter, String link, String modules) {
    String command = PYTHON + " '" + SUITE + "' run '" + unpacked + "' " + modules;
    String outcomes = Programs.output(null, command, "--adapter", adapter, "--link", link);
    assertThat(outcomes).doesNotContain("FAILED");
    return outcomes;
  }

  private static Path pinned(String adapter) {
    return RESOURCES.resolve("pyverbs/" + adapter + ".txt");
  }

  /** Tests that need root, a GPU or huge pages give a reason that depends on the machine. */
  private static List<String> comparable(String outcomes) {
    return outcomes
        .lines()
        .map(line -> line.replaceAll("^(\\S*(_raw_|Flow|RSS|dmabuf|huge)\\S* skipped).*", "$1"))
        .toList();
  }
}
