package org.hcasim.lab.scenario;

import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** Refuses a workload of real programs that may not start, or has keys that nothing would read. */
final class ProgramCheck {
  private ProgramCheck() {}

  static void check(Input workload, boolean isAllowed) {
    refuseOthers(workload, WorkloadSpec.KEYS_OF_PROGRAMS);
    Input qp = workload.get("qp");
    if (qp != null && qp.isObject()) {
      refuseOthers(qp, List.of("retransmit"));
    }
    if (!isAllowed) {
      throw workload
          .at("programs")
          .error(
              "these would run on this machine, with your rights. If you trust them, give"
                  + " --allow-programs (in Java, Simulation.allowingPrograms)");
    }
  }

  private static void refuseOthers(Input object, List<String> taken) {
    object
        .members()
        .forEach(
            (key, value) -> {
              if (!value.isNull() && Names.match(key, taken) == null) {
                throw value.error(
                    Names.match(key, List.of("memory", "start")) != null
                        ? "does not go with programs; give it to each of them, as in programs[0]."
                            + key
                        : "does not go with programs, which make their own traffic; to pass it to one, use variables");
              }
            });
  }
}
