package org.hcasim.lab.result;

import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.NS;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.core.stat.Stat;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.jspecify.annotations.Nullable;

/** The content of {@code result.json}. */
public record RunResult(
    @Stat(doc = "The version of the file's format: 1.") int format,
    @Stat(
            doc =
                "`completed`; `failed` (an error completion, a post that can never succeed, or a CQ overrun); `stalled` (work is left and nothing can move); or `time_limit`.")
        Outcome outcome,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Simulated time",
            doc =
                "When the run ended, at most `time_limit`. A poll under way at that limit still counts.")
        double simulatedNs,
    @Stat(
            doc =
                "Which fields this result has. A release that adds fields raises it by one. Absent when it is 1.")
        @Nullable Integer revision,
    @Stat(keys = "workload", doc = "What each workload achieved.")
        Map<String, WorkloadResult> workloads,
    @Stat(keys = "host group", doc = "What the adapters of each host group did.")
        Map<String, HostGroupResult> hosts,
    @Stat(doc = "What the links and switches did. ") FabricReport fabric,
    @Stat(
            doc =
                "Failures, stalls, warnings and settings that did not act as asked, the most serious first.")
        List<FindingEntry> findings,
    @Stat(
            doc =
                "The scenario with every default, profile and calibration written in. Running it gives the same result.")
        JsonNode scenario) {
  /** The text of each finding of these kinds. */
  public Stream<String> findingTexts(Finding.Kind... kinds) {
    List<Finding.Kind> wanted = List.of(kinds);
    return findings.stream().filter(each -> wanted.contains(each.kind())).map(FindingEntry::text);
  }

  /** The first finding that says why the run did not complete. */
  public Optional<String> reason() {
    return findingTexts(Finding.Kind.FAILURE, Finding.Kind.STALL).findFirst();
  }
}
