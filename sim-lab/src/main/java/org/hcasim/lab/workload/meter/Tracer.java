package org.hcasim.lab.workload.meter;

import org.hcasim.core.TraceSink;
import org.hcasim.core.param.Names;

/** Draws the stages of each message on a timeline. One serves a run, so that ids are unique. */
public final class Tracer {
  private final TraceSink sink;
  private long nextRequest;

  public Tracer(TraceSink sink) {
    this.sink = sink;
  }

  /** {@code momentsPs} are in order, and there is one more of them than there are gaps. */
  void draw(FlowMeter flow, long[] momentsPs) {
    long request = nextRequest++;
    int moment = 0;
    for (Gap gap : Gap.values()) {
      long startPs = momentsPs[moment++];
      if (momentsPs[moment] > startPs) {
        String host = (gap == Gap.RESPONDER ? flow.target() : flow.source()).site().host().name();
        sink.span(host, gap.track, Names.of(gap.stage), startPs, momentsPs[moment], request);
      }
    }
  }
}
