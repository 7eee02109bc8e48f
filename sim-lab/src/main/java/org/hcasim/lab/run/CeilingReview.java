package org.hcasim.lab.run;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.hcasim.core.Finding;
import org.hcasim.core.param.Input;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.wording.CeilingText;
import org.jspecify.annotations.Nullable;

/**
 * Says when a run is held back by a ceiling that was fitted with another adapter, slot or link. A
 * fit cannot tell whether the host or that hardware caused the ceiling.
 */
public final class CeilingReview {
  /** A ceiling that is this busy is the limit, or would soon be. */
  private static final double FELT_SHARE = 0.75;

  private CeilingReview() {}

  public static Optional<Finding> of(
      HostGroup group, FabricConfig fabric, Collection<Verdict> verdicts) {
    return of(
        group,
        fabric,
        (ceiling, unused) ->
            verdicts.stream()
                .anyMatch(
                    verdict ->
                        feels(verdict, "hosts." + group.name() + "." + ceiling.relievedBy())));
  }

  /** {@code limits} says whether a ceiling, of so many bits a second, held the run back. */
  public static Optional<Finding> of(
      HostGroup group, FabricConfig fabric, BiPredicate<FittedCeiling, Long> limits) {
    Map<String, Long> felt = new LinkedHashMap<>();
    for (FittedCeiling ceiling : FittedCeiling.values()) {
      Long bitsPerSecond = ceiling.bitsPerSecondIn(group);
      if (bitsPerSecond != null && limits.test(ceiling, bitsPerSecond)) {
        felt.put("hosts." + group.name() + "." + ceiling.key, bitsPerSecond);
      }
    }
    if (felt.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> changes =
        changes(Objects.requireNonNull(group.calibration()), group, fabric);
    int ports = group.spec().adaptersPerHost() * group.spec().portsPerAdapter();
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            CeilingText.ofOtherHardware(felt, changes, 2L * ports * fabric.nominalBitsPerSecond()));
  }

  private static boolean feels(Verdict verdict, String path) {
    return verdict.evidence().stream()
        .filter(each -> each.role() == Evidence.Role.BUSY)
        .filter(each -> each.share() >= FELT_SHARE)
        .flatMap(each -> each.remedies().stream())
        .flatMap(remedy -> remedy.changes().stream().limit(1))
        .anyMatch(change -> change.path().equals(path));
  }

  /** What the run has, by what the fit had in its place. */
  private static Map<String, String> changes(
      Calibration calibration, HostGroup group, FabricConfig fabric) {
    Map<String, String> changes = new LinkedHashMap<>();
    List<String> setup =
        calibration.setup() == null ? List.of() : List.of(calibration.setup().split("\\s+", -1));
    int option = setup.indexOf("--link");
    putIfOther(changes, calibration.profile(), group.hardware().profile().name());
    putIfOther(changes, fittedSlot(calibration), slot(group.hardware().pcie()));
    putIfOther(
        changes,
        option < 0 || option + 1 == setup.size() ? null : "the link " + setup.get(option + 1),
        "the link " + FitReview.linkOf(fabric));
    return changes;
  }

  private static void putIfOther(Map<String, String> changes, @Nullable String fitted, String now) {
    if (fitted != null && !fitted.equals(now)) {
      changes.put(fitted, now);
    }
  }

  /** A calibration states the slot unless it was the adapter's usual one. */
  private static @Nullable String fittedSlot(Calibration calibration) {
    Input generation = calibration.pcie() == null ? null : calibration.pcie().get("gen");
    Input lanes = calibration.pcie() == null ? null : calibration.pcie().get("lanes");
    if (generation != null && lanes != null) {
      return slot(generation.toJson().asText(), lanes.toJson().asText());
    }
    String profile = calibration.profile();
    return profile != null && Profiles.names().contains(profile)
        ? slot(Profiles.named(profile).bind().pcie())
        : null;
  }

  private static String slot(PcieSpec pcie) {
    return pcie.generation() == null
        ? "a PCI-X slot"
        : slot(String.valueOf(pcie.generation()), String.valueOf(pcie.lanes()));
  }

  private static String slot(String generation, String lanes) {
    return "a Gen" + generation + " x" + lanes + " slot";
  }
}
