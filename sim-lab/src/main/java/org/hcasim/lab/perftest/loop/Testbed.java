package org.hcasim.lab.perftest.loop;

import java.util.List;
import java.util.Objects;
import org.hcasim.core.Engine;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.workload.spec.MemoryKind;

/** Two newly built hosts with a connected perftest process on each, for one run at one size. */
public final class Testbed {
  /** The names of the two hosts in the scenario. */
  public static final List<String> HOSTS = List.of("client", "server");

  public final PerftestProcess client;
  public final PerftestProcess server;
  private final Cluster cluster;
  private final Host clientHost;
  private final Host serverHost;

  public Testbed(Scenario scenario, Settings settings, int sizeBytes) {
    cluster = Runner.cluster(scenario, null);
    int first = settings.has(Flag.REVERSED) ? 1 : 0;
    clientHost = host(HOSTS.get(first));
    serverHost = host(HOSTS.get(1 - first));
    try {
      client = process("client", clientHost, settings.memories.get(first), settings, sizeBytes);
      server = process("server", serverHost, settings.memories.get(1 - first), settings, sizeBytes);
      client.connect(server);
      server.connect(client);
    } catch (RefusedException e) {
      throw settings.command.refusal("the adapter refuses the queues: " + e.getMessage());
    }
  }

  public CpuThread start(PerftestProcess process, Task task) {
    return (process == client ? clientHost : serverHost).processor().start(task, 0);
  }

  /** Runs until nothing more happens, or for {@code durationPs} if that is not 0. */
  public long run(long durationPs, CpuThread measured) {
    Engine engine = cluster.engine();
    engine.runUntil(durationPs == 0 ? Time.NEVER - 1 : durationPs, Engine.Threads.ONE);
    if (!engine.hasWork() && measured.state() != Task.Next.DONE) {
      throw new RunFailedException(
          "The test stalled at "
              + Format.time(engine.nowPs())
              + ": a message was lost, and nothing will send it again.");
    }
    return engine.nowPs();
  }

  private static PerftestProcess process(
      String role, Host host, MemoryKind memory, Settings settings, int sizeBytes) {
    if (memory == MemoryKind.GPU && host.layout().gpuCount() == 0) {
      throw settings.command.refusal("the " + host.name() + " has no GPU");
    }
    return new PerftestProcess(role, host, open(host, settings), memory, settings, sizeBytes);
  }

  private static Context open(Host host, Settings settings) {
    Adapter adapter = host.adapters().get(0);
    Context context = adapter.open();
    if (!adapter.driverOf(context).supports(settings.opcode)) {
      throw settings.command.refusal(
          "the adapter or driver of the " + host.name() + " has no " + settings.opcode);
    }
    return context;
  }

  private Host host(String group) {
    return Objects.requireNonNull(cluster.groups().get(group)).get(0);
  }
}
