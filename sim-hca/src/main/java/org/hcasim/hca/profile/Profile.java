package org.hcasim.hca.profile;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.jspecify.annotations.Nullable;

/**
 * An adapter in its usual slot, with the {@link HostValues} of its host. The values are not checked
 * yet, and can still be overridden.
 *
 * @param builtIn the built-in profile that this one is, or is based on
 * @param partId its PCI device id; 0 if none is given
 * @param values the adapter's keys, and the objects {@code pcie} and {@code cpu}
 * @param sources the source of each value that has one, by path, such as {@code pcie.latency}
 */
public record Profile(
    String name,
    String description,
    @Nullable String builtIn,
    Family<?> family,
    int partId,
    ProfileEvidence evidence,
    Input values,
    ImmutableMap<String, SourcedValues> sources) {
  public static final String PCIE = "pcie";
  public static final String CPU = "cpu";
  private static final String PCIX_CLOCK = "pcix_clock";
  private static final ImmutableList<String> PCIE_LINK = ImmutableList.of("gen", "lanes");

  /** Every key that {@link #values} may have for an adapter of this family. */
  static List<String> valueKeys(Family<?> family) {
    return ImmutableList.<String>builder()
        .addAll(Params.keyNames(PortSpec.class))
        .addAll(Params.keyNames(AdapterSpec.class))
        .addAll(Params.keyNames(family.optionsType()))
        .add(PCIE, CPU)
        .build();
  }

  /**
   * Returns a copy in which these values override the profile's. Giving PCIe keys removes the PCI-X
   * keys, and the reverse.
   */
  public Profile overlaidWith(@Nullable Input top) {
    if (top == null) {
      return this;
    }
    Input below = values;
    Input bus = values.get(PCIE);
    Input topBus = top.get(PCIE);
    if (bus != null && topBus != null) {
      if (topBus.get(PCIX_CLOCK) != null) {
        below = values.with(List.of(PCIE), bus.without(PCIE_LINK));
      } else if (PCIE_LINK.stream().anyMatch(key -> topBus.get(key) != null)) {
        below = values.with(List.of(PCIE), bus.without(List.of(PCIX_CLOCK)));
      }
    }
    Input merged = below.overlaidWith(top.withKnownKeys(valueKeys(family)));
    return new Profile(name, description, builtIn, family, partId, evidence, merged, sources);
  }

  /** Returns a copy in which these values override those of {@link #PCIE} or {@link #CPU}. */
  public Profile overlaidWith(String part, @Nullable Input top) {
    return top == null ? this : overlaidWith(top.emptyObject().with(List.of(part), top));
  }

  /** Checks every value, and fills in the defaults. */
  public Hardware bind() {
    Input bus = part(PCIE);
    PcieSpec pcie = Params.bind(PcieSpec.class, bus);
    boolean hasLink = pcie.generation() != null && pcie.lanes() != null;
    boolean hasPartOfLink = pcie.generation() != null || pcie.lanes() != null;
    if (pcie.pcixClockHz() == null ? !hasLink : hasPartOfLink) {
      throw bus.error("a bus needs both gen and lanes (PCIe), or else pcix_clock alone (PCI-X)");
    }
    return new Hardware(
        this,
        bindShared(PortSpec.class),
        bindShared(AdapterSpec.class),
        bindShared(family.optionsType()),
        pcie,
        Params.bind(CpuSpec.class, part(CPU)));
  }

  private <T> T bindShared(Class<T> type) {
    return Params.bind(type, values.only(Params.keyNames(type)));
  }

  private Input part(String key) {
    Input part = values.get(key);
    return part == null ? values.emptyObject() : part;
  }
}
