package org.hcasim.lab.perftest.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.PerftestRange;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.loop.RunFailedException;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.LatencySamples;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.spread.HostSpread;
import org.hcasim.lab.spread.Interval;
import org.hcasim.lab.spread.Machines;
import org.hcasim.lab.workload.spec.MemoryKind;

/** A simulated run in the form in which measured runs are stored. */
public final class RunJson {
  private static final MathContext DIGITS = new MathContext(6);

  private RunJson() {}

  public static ObjectNode of(Perftest test, List<PerftestRow> rows) {
    Setup setup = test.setup();
    Setup.Link link = requireNonNull(setup.link());
    String id =
        String.join(
            "-",
            setup.adapter(),
            link.toString().replace(":", ""),
            test.command().program().name(),
            "simulated");
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    json.put("id", id).put("source", "hcasim").put("adapter", setup.adapter());
    json.putObject("link")
        .put("layer", link.layer() == Layer.IB ? "IB" : "RoCE")
        .put("gbps", BigDecimal.valueOf(requireNonNull(link.bitsPerSecond()), 9));
    Setup.Slot slot = setup.slot();
    if (slot == null) {
      json.putNull("pcie");
    } else {
      json.putObject("pcie").put("gen", slot.generation()).put("lanes", slot.lanes());
    }
    json.put("switch_hops", setup.hops()).putNull("cpu");
    json.put("command", test.command().toString()).putArray("assumed");
    describeBuffers(json, setup.buffers());
    PerftestRange range = new PerftestRange(test, HostSpread.of(Machines.published()));
    ArrayNode points = json.putArray("points");
    for (PerftestRow row : rows) {
      ObjectNode point = points.addObject().put("bytes", row.sizeBytes());
      if (row instanceof BandwidthRow bandwidth) {
        point.put("bw_gbps", new BigDecimal(bandwidth.gbps(), DIGITS));
        point.put("mpps", new BigDecimal(bandwidth.messagesPerSecond() / 1e6, DIGITS));
      } else if (row instanceof LatencyRow latency) {
        point.put("lat_us", new BigDecimal(latency.typicalUs(), DIGITS));
        LatencySamples samples = latency.samples();
        if (samples != null) {
          point.put("p99_us", new BigDecimal(samples.percentile(0.99), DIGITS));
          point.put("p999_us", new BigDecimal(samples.percentile(0.999), DIGITS));
        }
      }
      addRange(point, range, row);
    }
    return json.put("note", "Simulated, not measured.");
  }

  private static void addRange(ObjectNode point, PerftestRange range, PerftestRow row) {
    try {
      Interval ends = range.of(row);
      point
          .putArray("range")
          .add(new BigDecimal(ends.low(), DIGITS))
          .add(new BigDecimal(ends.high(), DIGITS));
    } catch (RunFailedException onOtherHost) {
      // The row that was asked for stands, although some machines would give none.
      point.putNull("range");
    }
  }

  private static void describeBuffers(ObjectNode json, Buffers buffers) {
    GpuPath client = buffers.client().gpuPath();
    GpuPath server = buffers.server().gpuPath();
    if (client != null || server != null) {
      json.put("memory", client == null ? "server-gpu" : server == null ? "client-gpu" : "gpu");
      json.put("path", (client == null ? requireNonNull(server) : client).name());
    }
    if (client != null && server != null && client != server) {
      json.put("server_path", server.name());
    }
    boolean clientIsFar = buffers.client().memory() == MemoryKind.FAR;
    boolean serverIsFar = buffers.server().memory() == MemoryKind.FAR;
    if (clientIsFar || serverIsFar) {
      json.put("numa", !clientIsFar ? "server-remote" : serverIsFar ? "remote" : "client-remote");
    }
  }
}
