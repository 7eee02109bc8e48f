package org.hcasim.lab.result;

import static org.hcasim.core.stat.StatUnit.NS;

import java.util.function.UnaryOperator;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.stat.Stat;

/** A {@link Finding} as a result stores it. */
public record FindingEntry(
    @Stat(
            label = "Kind",
            doc =
                "`failure`; `stall`; `rounded` (the driver granted another value than was asked for); `no_effect` (this run never used a setting); `warning`; or `accuracy` (a reason to trust the figures less, such as an estimated value).")
        Finding.Kind kind,
    @Stat(unit = NS, label = "At", doc = "When it happened; 0 for a finding about a setting.")
        double timeNs,
    @Stat(
            label = "Finding",
            doc = "A sentence that names the place and, where there is one, the key to change.")
        String text) {
  public static FindingEntry of(Finding finding) {
    return new FindingEntry(finding.kind(), Time.toNs(finding.timePs()), finding.text());
  }

  public FindingEntry reworded(UnaryOperator<String> wording) {
    return new FindingEntry(kind, timeNs, wording.apply(text));
  }
}
