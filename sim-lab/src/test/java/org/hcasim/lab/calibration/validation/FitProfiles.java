package org.hcasim.lab.calibration.validation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.spread.Machines;
import org.hcasim.lab.spread.Trait;

/** Fits every published machine again, and writes every fitted number. bench/refit runs it. */
public final class FitProfiles {
  private static final String MACHINES =
      "sim-lab/src/main/resources/org/hcasim/lab/spread/machines.json";
  private static final String PROFILES = "sim-hca/src/main/resources/org/hcasim/hca/profile/";
  private static final String CPU = "sim-hca/src/main/java/org/hcasim/hca/host/cpu/CpuSpec.java";
  private static final String FABRIC =
      "sim-fabric/src/main/java/org/hcasim/fabric/config/SpecResolver.java";

  private FitProfiles() {}

  @SuppressWarnings("SystemOut")
  public static void main(String[] args) throws IOException {

    Machines machines = TraitFit.of(Measurements.published());
    Files.writeString(Checkout.path(MACHINES), JsonText.pretty(machines.toJson()));
    for (ShippedNumber number : numbers(machines)) {
      Path file = Checkout.path(number.file());
      Files.writeString(file, number.writtenInto(Files.readString(file)));
      System.out.println(file.getFileName() + " " + number.name() + " " + number.value());
    }
  }

  static List<ShippedNumber> numbers(Machines machines) {
    List<ShippedNumber> all = new ArrayList<>();
    for (String name : Profiles.names()) {
      String file = PROFILES + name + ".json";
      Hardware hardware = Profiles.named(name).bind();
      UnseenMachine.adapterValues(hardware, machines.ofToday()::median)
          .forEachEntry((key, value) -> all.add(ShippedNumber.ofKey(file, key, value.asText())));
      if (UnseenMachine.hasOwnHost(hardware)) {
        double pathNs = machines.withAdapter(name).median(Trait.PATH_DELAY_NS);
        all.add(ShippedNumber.ofKey(file, "path_delay", ns(pathNs)));
        all.add(ShippedNumber.ofKey(file, "wakeup", ns(machines.median(Trait.WAKEUP_NS))));
      }
    }
    String faultUs = Math.round(machines.median(Trait.PAGE_FAULT_NS) / 1000) + "us";
    all.add(ShippedNumber.ofDefault(CPU, "page_fault", faultUs));
    all.add(overhead("IB_LINK_OVERHEAD", machines.lowerMedian(Trait.LINK_OVERHEAD)));
    all.add(overhead("EDR_LINK_OVERHEAD", machines.lowerMedian(Trait.EDR_LINK_OVERHEAD)));
    return all;
  }

  private static ShippedNumber overhead(String constant, double share) {
    return ShippedNumber.ofConstant(FABRIC, constant, "" + Math.round(1000 * share) / 1000.0);
  }

  private static String ns(double ns) {
    return Format.format("%.0fns", ns);
  }
}
