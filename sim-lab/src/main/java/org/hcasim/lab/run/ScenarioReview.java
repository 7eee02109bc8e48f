package org.hcasim.lab.run;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hcasim.core.Finding;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.hca.node.AdapterModel;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.ProfileEvidence;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.HostFault;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.verdict.wording.HostFindings;

/**
 * Checks the hosts as configured: how far their profiles can be trusted, and settings that no real
 * adapter has.
 */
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
        review.findings.add(HostFindings.lateFault(fault.hosts().toString(), fault.atPs()));
      }
    }
    return new ArrayList<>(review.findings);
  }

  private void evidence(HostGroup group) {
    Profile profile = group.hardware().profile();
    Calibration calibration = group.calibration();
    if (profile.evidence().isThin()) {
      boolean unmeasured = profile.evidence().level() == ProfileEvidence.Level.NONE;
      findings.add(
          HostFindings.estimatedProfile(
              profile.name(), unmeasured, profile.evidence().note(), calibration != null));
    }
    if (calibration != null
        && calibration.profile() != null
        && !calibration.profile().equals(profile.name())) {
      findings.add(
          HostFindings.calibrationOfOtherAdapter(
              group.name(), calibration.profile(), profile.name()));
    }
  }

  private <O extends Record> void idleOptions(HostGroup group, AdapterModel<O> model) {
    for (String clause : model.family().idleOptions(model.options(), group.spec().driver())) {
      findings.add(HostFindings.idleOption(group.name(), clause));
    }
  }

  private void ports(HostGroup group, FabricConfig fabric) {
    PortSpec port = group.hardware().port();
    String adapter = group.hardware().profile().name();
    if (fabric.nominalBitsPerSecond() > port.bitsPerSecondOn(fabric.layer())) {
      beyondHardware(
          "fabric.rate",
          Unit.RATE.format(fabric.nominalBitsPerSecond()),
          adapter,
          Unit.RATE.format(port.bitsPerSecondOn(fabric.layer())));
    }
    if (fabric.mtuBytes() > port.mtuBytes()) {
      beyondHardware(
          "fabric.mtu",
          String.valueOf(fabric.mtuBytes()),
          adapter,
          String.valueOf(port.mtuBytes()));
    }
  }

  private void beyondHardware(String key, String asked, String adapter, String most) {
    findings.add(HostFindings.beyondHardware(key, asked, adapter, most));
  }
}
