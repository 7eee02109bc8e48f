package org.hcasim.lab.verdict.probe.host;

import java.util.function.Consumer;
import org.hcasim.core.Format;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/** What a host adds to a latency without being busy: the distance of its memory, and its jitter. */
public final class HostDelayProbe implements Probe.OfAdapter {
  @Override
  public void report(JudgedFlow flow, JudgedFlow.End end, Consumer<Evidence> evidence) {

    long furthestPs = end.adapter().routes().furthestPs();
    Host host = end.site().host();
    if (furthestPs > 0) {
      HostRemedies remedies = new HostRemedies(flow, end);
      String cause =
          "A DMA read of the payload in %s takes %s longer than one of local memory"
              .formatted(host.name(), Format.time(furthestPs));
      evidence.accept(
          new Evidence(
              Resource.MEMORY,
              Evidence.Role.DELAY,
              end.atHost(),
              JudgedFlow.share(furthestPs, flow.workload().meanLatencyPs()),
              cause,
              Remedy.list(remedies.localMemory(), remedies.nearerGpu())));
    }
    if (host.jitteredPs() > 0) {
      String cause =
          "Jitter held the threads and DMA of %s up for %s in all"
              .formatted(host.name(), Format.time(host.jitteredPs()));
      evidence.accept(
          new Evidence(
              Resource.CPU,
              Evidence.Role.DELAY,
              end.atHost(),
              flow.share(host.jitteredPs()),
              cause,
              Remedy.list(Remedy.setting(KeyChange.set(end.key("jitter"), "none")))));
    }
  }
}
