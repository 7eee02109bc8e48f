package org.hcasim.lab.verdict.probe;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;

/**
 * Measures one resource that can hold traffic up, says what it saw, and names the remedies. The
 * class {@code Probes} lists them all.
 */
public interface Probe {
  void report(JudgedFlow flow, Consumer<Evidence> evidence);

  /** A probe of something that each of the flow's two adapters has. */
  interface OfAdapter {
    void report(JudgedFlow flow, End end, Consumer<Evidence> evidence);
  }

  static Probe atBothEnds(OfAdapter... probes) {
    return (flow, evidence) -> {
      for (End end : List.of(flow.source(), flow.target())) {
        for (OfAdapter probe : probes) {
          probe.report(flow, end, evidence);
        }
      }
    };
  }
}
