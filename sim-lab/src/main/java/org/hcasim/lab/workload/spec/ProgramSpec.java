package org.hcasim.lab.workload.spec;

import java.util.List;
import java.util.Map;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.cluster.HostSelector;
import org.jspecify.annotations.Nullable;

/** A real program, and the hosts on which it runs. */
public record ProgramSpec(
    @Param(key = "on", doc = "The hosts, each of which runs a copy: GROUP, GROUP[3] or GROUP[4-7].")
        HostSelector on,
    @Param(
            key = "command",
            doc =
                "The program and its arguments, one list item each. No shell reads them. A path is taken from the scenario's folder, where the program runs.")
        List<String> command,
    @Param(key = "env", byDefault = "{}", doc = "Variables to add to hcasim's own environment.")
        Map<String, String> env,
    @Param(
            key = "memory",
            byDefault = "local",
            doc =
                "Where the memory that the program registers counts as lying: local, far (the other socket) or gpu (the one nearest to the adapter). This changes only the adapter's DMA, not the program's own access.")
        MemoryKind memory,
    @Param(
            key = "daemon",
            byDefault = "false",
            doc =
                "True for a program that never exits by itself. It is killed once the others have exited.")
        boolean daemon,
    @Param(
            key = "start",
            unit = Unit.TIME,
            max = "86400s",
            doc = "When it starts. By default 1ms after the program before it in the list.")
        @Nullable Long startPs,
    @Param(
            key = "real_time_limit",
            unit = Unit.TIME,
            byDefault = "20s",
            min = "100ms",
            max = "86400s",
            doc =
                "The real time for which a thread may compute without a verbs call, a clock reading or a wait. Then it is killed.")
        long realTimeLimitPs) {

  public ProgramSpec {
    BadKeyException.check(
        !command.isEmpty() && !command.get(0).isEmpty(), "command", "name a program");
    BadKeyException.check(
        command.stream().noneMatch(ProgramSpec::hasNul), "command", "cannot hold a NUL character");
    env.forEach(
        (name, value) ->
            BadKeyException.check(
                name.matches("[^=\0]+") && !hasNul(value),
                "env",
                Names.quote(name) + ": a name cannot be empty or hold =, and nothing a NUL"));
  }

  private static boolean hasNul(String text) {
    return text.indexOf(0) >= 0;
  }
}
