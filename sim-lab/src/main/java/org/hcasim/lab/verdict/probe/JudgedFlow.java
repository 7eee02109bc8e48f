package org.hcasim.lab.verdict.probe;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.hcasim.lab.verdict.WorkloadLimits;

/** The flow whose resources are measured: the slowest one of its workload. */
public record JudgedFlow(
    End source,
    End target,
    int serviceLevel,
    int flowsOfWorkload,
    WorkloadFacts workload,
    WorkloadLimits limits,
    ScenarioKeys keys) {

  /**
   * One of the flow's two QPs.
   *
   * @param units the adapter's processing units that serve any QP of the workload
   * @param sites the host's ports on which the workload has a QP
   * @param qpsOnAdapter how many QPs the workload has on this adapter
   */
  public record End(
      Site site,
      QpView qp,
      List<CpuThread> threads,
      List<Integer> units,
      List<Site> sites,
      long qpsOnAdapter) {
    /** How many times its ports in use the host has; 1 if none stands idle. */
    public int portsPerUsedPort() {
      return IntMath.divide(Site.allOf(site.host()).size(), sites.size(), RoundingMode.CEILING);
    }

    public int idlePorts() {
      return Site.allOf(site.host()).size() - sites.size();
    }

    public int idleAdapters() {
      return site.host().adapters().size()
          - (int) sites.stream().map(Site::adapter).distinct().count();
    }

    public Adapter adapter() {
      return site.adapter();
    }

    /** The path of a key of this end's host group, such as {@code hosts.node.pcie.gen}. */
    public String key(String name) {
      return site.groupPath() + "." + name;
    }

    public boolean has(Where place) {
      return place.equals(atHost()) || place.equals(atAdapter());
    }

    public Where atHost() {
      return new Where(site.host().name(), site.groupPath());
    }

    public Where atAdapter() {
      return new Where(site.adapterName(), site.groupPath());
    }
  }

  /** Empty if the workload has no key for it, or has made the adjustment already. */
  public Optional<Remedy> adjust(Adjustment adjustment) {
    return limits.adjust(adjustment);
  }

  /** More QPs, if that would bring idle adapters of this end's host into use. */
  public Optional<Remedy> useIdleAdapters(End end) {
    return end.idleAdapters() > 0 ? limits.multiplyQps(end.portsPerUsedPort()) : Optional.empty();
  }

  /** A stream feels its receiving threads only through RNR NAKs. */
  public boolean feelsReceiver() {
    return limits.awaitsReceiver() || source.qp.rnrNaks() > 0;
  }

  /** Whether each of its packets may take a path of its own. */
  public boolean hasManyPaths(Fabric fabric) {
    return fabric.paths().areMany(source.site.address(), target.site.address());
  }

  /** A time as a share of the measured time. */
  public double share(long timePs) {
    return share(timePs, workload.spanPs());
  }

  /** Rounding, and time that is reserved in advance, can make a part exceed its whole. */
  public static double share(long part, long whole) {
    return whole <= 0 ? 0 : Math.min(1, Math.max(0, (double) part / whole));
  }
}
