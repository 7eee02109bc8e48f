package org.hcasim.lab.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.cluster.HostSelector;
import org.jspecify.annotations.Nullable;

/** A group of identical hosts, with its profile, calibration and overrides merged. */
public record HostGroup(
    String name, HostGroupSpec spec, @Nullable Calibration calibration, Hardware hardware) {

  static HostGroup resolve(String name, HostGroupSpec spec, Path folder) {
    checkLabels(spec);
    Input adapter = spec.adapter();
    Profile profile = Profiles.read(adapter, folder);
    Calibration calibration =
        spec.calibration() == null ? null : Calibration.read(spec.calibration(), folder);
    if (calibration != null) {
      profile = calibration.appliedTo(profile).overlaidWith(Profiles.overrides(adapter));
    }
    profile = profile.overlaidWith(Profile.PCIE, spec.pcie()).overlaidWith(Profile.CPU, spec.cpu());
    if (spec.pathDelayPs() != null) {
      profile =
          profile.overlaidWith(
              HostValues.PATH_DELAY,
              adapter.replacedBy(Params.toJson(spec.pathDelayPs(), Unit.TIME)));
    }
    if (!profile.family().drivers().contains(spec.driver())) {
      List<String> drivers = profile.family().drivers().stream().sorted().map(Names::of).toList();
      throw new BadKeyException(
          "driver",
          profile.name()
              + " has no "
              + Names.of(spec.driver())
              + " driver; it has "
              + String.join(", ", drivers));
    }
    return new HostGroup(name, spec, calibration, profile.bind());
  }

  private static void checkLabels(HostGroupSpec spec) {
    List<HostLabel> labels = requireNonNullElse(spec.labels(), List.of());
    BadKeyException.check(
        labels.size() <= spec.count(),
        "labels",
        "names " + labels.size() + " hosts, but the group's count is " + spec.count());
    int ports = spec.adaptersPerHost() * spec.portsPerAdapter();
    for (int i = 0; i < labels.size(); i++) {
      int named = labels.get(i).ports().size();
      BadKeyException.check(
          named <= ports,
          "labels[" + i + "].ports",
          "names " + named + " ports, but the host has " + ports);
    }
  }

  /** A profile's adapter values under this group's calibration, without the scenario's own. */
  public ObjectNode adapterValuesOf(Profile profile) {
    return (calibration == null ? profile : calibration.appliedTo(profile)).bind().adapterValues();
  }

  public HostLayout layout() {
    SocketLinkSpec socketLink = requireNonNullElse(spec.socketLink(), SocketLinkSpec.UNSTATED);
    SocketLinkSpec fitted = calibration == null ? null : calibration.socketLink();
    Map<GpuPath, GpuPathSpec> gpuPaths = calibration == null ? null : calibration.gpuPaths();
    return new HostLayout(
        spec.adaptersPerHost(),
        spec.memoryBitsPerSecond(),
        fitted == null ? socketLink : socketLink.over(fitted),
        spec.iommu(),
        spec.gpus(),
        gpuPaths == null ? Map.of() : gpuPaths);
  }

  public JitterSpec jitter() {
    JitterSpec fitted = calibration == null ? null : calibration.jitter();
    return requireNonNullElse(spec.jitter(), requireNonNullElse(fitted, JitterSpec.NONE));
  }

  public String hostName(int index) {
    return HostSelector.hostName(name, index, spec.count());
  }

  /** For each port of the group in turn, the name of its host. */
  List<String> hostsOfPorts() {
    List<String> hosts = new ArrayList<>();
    for (int host = 0; host < spec.count(); host++) {
      hosts.addAll(
          Collections.nCopies(spec.adaptersPerHost() * spec.portsPerAdapter(), hostName(host)));
    }
    return hosts;
  }

  /** Every value in place, so that no file is needed to run it again. */
  ObjectNode toJson() {
    ObjectNode json = Params.keysToJson(spec);
    json.remove(List.of("adapter", "calibration", Profile.PCIE, Profile.CPU));
    json.set("adapter", hardware.adapterJson());
    json.set(Profile.PCIE, Params.toJson(hardware.pcie()));
    json.set(Profile.CPU, Params.toJson(hardware.cpu()));
    if (calibration != null) {
      json.set("calibration", Params.toJson(calibration));
    }
    return json;
  }
}
