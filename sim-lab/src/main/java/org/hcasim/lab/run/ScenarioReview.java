package org.hcasim.lab.run;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.FabricSpec;
import org.hcasim.hca.node.AdapterModel;
import org.hcasim.hca.profile.Evidence;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.hca.profile.Profile;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.HostFault;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;

/** Findings about the hosts as configured: how far to trust them, and what no real one could do. */
public final class ScenarioReview {
  private final Set<Finding> findings = new LinkedHashSet<>();

  private ScenarioReview() {}

  public static List<Finding> of(Scenario scenario, long endPs) {
    ScenarioReview review = new ScenarioReview();
    for (HostGroup group : scenario.hosts().values()) {
      review.evidence(group);
      review.idleOptions(group, group.hardware().model());
      review.ports(group, scenario.fabric());
    }
    for (HostFault fault : scenario.faults(HostFault.class)) {
      if (fault.atPs() > endPs) {
        review.add(
            Finding.Kind.NO_EFFECT,
            "The fault on "
                + fault.hosts()
                + " at "
                + Time.format(fault.atPs())
                + " came after the run had ended.");
      }
    }
    return new ArrayList<>(review.findings);
  }

  private void evidence(HostGroup group) {
    Profile profile = group.hardware().profile();
    Calibration calibration = group.calibration();
    if (profile.evidence().isThin()) {
      String amount = profile.evidence().level() == Evidence.Level.NONE ? "No" : "Little";
      String advice =
          calibration == null
              ? " Treat its timing as an estimate, or fit it with hcasim calibrate."
              : " What the calibration did not fit is an estimate.";
      add(
          Finding.Kind.ACCURACY,
          amount
              + " measurement stands behind "
              + profile.name()
              + ". "
              + profile.evidence().note()
              + advice);
    }
    if (calibration != null
        && calibration.profile() != null
        && !calibration.profile().equals(profile.name())) {
      add(
          Finding.Kind.ACCURACY,
          "hosts."
              + group.name()
              + ".calibration was fitted to "
              + calibration.profile()
              + ", but the adapter is "
              + profile.name()
              + ".");
    }
  }

  private <O extends Record> void idleOptions(HostGroup group, AdapterModel<O> model) {
    for (String clause : model.family().idleOptions(model.options(), group.spec().driver())) {
      add(Finding.Kind.NO_EFFECT, "hosts." + group.name() + ".adapter." + clause + ".");
    }
  }

  private void ports(HostGroup group, FabricSpec fabric) {
    PortSpec port = group.hardware().port();
    String adapter = group.hardware().profile().name();
    if (fabric.rate() != null && fabric.rate() > port.nominalBitsPerSecond()) {
      beyondHardware(
          "fabric.rate",
          Unit.RATE.format(fabric.rate()),
          adapter,
          Unit.RATE.format(port.nominalBitsPerSecond()));
    }
    if (fabric.mtuBytes() != null && fabric.mtuBytes() > port.mtuBytes()) {
      beyondHardware(
          "fabric.mtu", fabric.mtuBytes().toString(), adapter, String.valueOf(port.mtuBytes()));
    }
  }

  private void beyondHardware(String key, String asked, String adapter, String most) {
    add(
        Finding.Kind.WARNING,
        key
            + " is "
            + asked
            + ", but a real "
            + adapter
            + " stops at "
            + most
            + "; the run supposes one that does not.");
  }

  private void add(Finding.Kind kind, String text) {
    findings.add(new Finding(kind, 0, text));
  }
}
