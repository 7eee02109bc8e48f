package org.hcasim.lab.catalog;

import com.google.common.collect.ImmutableList;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Key;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.ProfileHeader;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.Fault;
import org.hcasim.lab.scenario.HostFault;
import org.hcasim.lab.scenario.HostGroupSpec;
import org.hcasim.lab.workload.spec.StepGroup;
import org.hcasim.lab.workload.spec.StepSpec;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.hcasim.lab.workload.spec.message.WorkTime;

/** Which records declare the keys inside a key, even where its Java type is raw input. */
final class KeyForms {
  private KeyForms() {}

  /** Empty if the key's value, or each element of its list or map, has no declared keys. */
  static List<Class<?>> inside(Key key) {
    if (key.owner() == HostGroupSpec.class && key.type() == Input.class) {
      return switch (key.name()) {
        case "adapter" -> adapter();
        case "calibration" -> List.of(Calibration.class);
        case Profile.PCIE -> List.of(PcieSpec.class);
        case Profile.CPU -> List.of(CpuSpec.class);
        default -> List.of();
      };
    }
    Class<?> element = element(key.type());
    if (element == Fault.class) {
      return List.of(LinkFault.class, HostFault.class);
    }
    if (element == WorkTime.class) {
      return List.of(WorkTime.TimeDistribution.class);
    }
    if (element == StepGroup.class) {
      return List.of(StepSpec.class);
    }
    if (element == Sizes.class) {
      return List.of(Sizes.Distribution.class);
    }
    return Key.declaredBy(element) ? List.of(element) : List.of();
  }

  /**
   * Whether a profile may give these keys, in which case the profile's value replaces the default.
   */
  static boolean isFromProfile(Key key) {
    Class<?> record = key.owner();
    return record == PcieSpec.class
        || record == CpuSpec.class
        || (record != ProfileHeader.class && adapter().contains(record));
  }

  static Class<?> element(Type type) {
    Class<?> raw = Key.rawClass(type);
    if (List.class.isAssignableFrom(raw)) {
      return element(Key.typeArgument(type, 0));
    }
    return Map.class.isAssignableFrom(raw) ? element(Key.typeArgument(type, 1)) : raw;
  }

  private static List<Class<?>> adapter() {
    ImmutableList.Builder<Class<?>> records = ImmutableList.builder();
    records.add(ProfileHeader.class, PortSpec.class, AdapterSpec.class);
    Families.all().stream().map(family -> family.optionsType()).distinct().forEach(records::add);
    return records.build();
  }
}
