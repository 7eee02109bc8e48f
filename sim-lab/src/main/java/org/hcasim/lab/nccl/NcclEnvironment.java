package org.hcasim.lab.nccl;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.Algorithm;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;

/** NCCL's variables, as keys of a scenario and limits on NCCL's choices. */
final class NcclEnvironment {
  /** The variables whose number is the value of a workload's key. */
  private static final ImmutableMap<String, String> NUMBERS =
      ImmutableMap.of(
          "NCCL_BUFFSIZE", "collective.buffer_size",
          "NCCL_IB_AR_THRESHOLD", "collective.ar_threshold",
          "NCCL_IB_QPS_PER_CONNECTION", "qps",
          "NCCL_IB_TIMEOUT", "qp.timeout",
          "NCCL_IB_RETRY_CNT", "qp.retry_cnt",
          "NCCL_IB_SL", "qp.sl");

  private static final List<String> GDR_LEVELS = List.of("LOC", "PIX", "PXB", "PHB", "SYS");

  /** What NCCL has beside what is simulated. */
  private static final List<String> OTHER_ALGORITHMS =
      List.of("COLLNET", "COLLNETDIRECT", "COLLNETCHAIN", "NVLS", "NVLSTREE", "PAT");

  /** As given; the last value of a name holds. */
  final Map<String, String> values = new LinkedHashMap<>();

  /** By the key's path within the workload. */
  final Map<String, Input> keys = new LinkedHashMap<>();

  final Set<Enum<?>> excluded = new HashSet<>();
  final List<String> notices = new ArrayList<>();
  int leastChannels = 1;
  int mostChannels = CollectiveSpec.MAX_CHANNELS;
  private int gdrLevel = GDR_LEVELS.indexOf("PXB");

  NcclEnvironment(List<String> assignments, Operation op) {
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      if (parts.length < 2) {
        throw new BadInputException("--env: expected NAME=VALUE, not " + Names.quote(assignment));
      }
      values.put(parts[0].strip(), CharMatcher.anyOf("\"' ").trimFrom(parts[1]));
    }
    values.forEach((name, value) -> read(name, value, op));
  }

  /** NCCL uses GPUDirect only up to a distance between GPU and adapter. */
  boolean allowsGpuDirect(GpuPath path) {
    return gdrLevel >= GDR_LEVELS.indexOf(path == GpuPath.NODE ? "SYS" : path.name());
  }

  private void read(String name, String value, Operation op) {
    switch (name) {
      case "NCCL_ALGO", "NCCL_PROTO" -> choices(name, value, op);
      case "NCCL_IB_SPLIT_DATA_ON_QPS" ->
          set(name, "collective.split_data", number(name, value) != 0);
      case "NCCL_IB_ADAPTIVE_ROUTING" ->
          set(name, "collective.adaptive_routing", number(name, value) != 0);
      case "NCCL_PXN_DISABLE" -> set(name, "collective.pxn", number(name, value) == 0);
      case "NCCL_IB_USE_INLINE" ->
          set(
              name,
              "qp.max_inline_data",
              number(name, value) == 0 ? 0 : CollectiveKind.CLEAR_TO_SEND_BYTES);
      case "NCCL_MIN_NCHANNELS" -> leastChannels = channels(name, value);
      case "NCCL_MAX_NCHANNELS" -> mostChannels = channels(name, value);
      case "NCCL_NET_GDR_LEVEL" -> {
        int named = GDR_LEVELS.indexOf(Ascii.toUpperCase(value));
        gdrLevel = named >= 0 ? named : number(name, value);
      }
      default -> {
        String key = NUMBERS.get(name);
        if (key == null) {
          notices.add(Names.printable(name) + " is not simulated, and has no effect");
        } else {
          set(name, key, number(name, value));
        }
      }
    }
  }

  /** A list of those allowed or, after a {@code ^}, of those that are not. */
  private void choices(String name, String value, Operation op) {
    boolean ofAlgorithm = name.equals("NCCL_ALGO");
    List<Enum<?>> all = List.of(ofAlgorithm ? Algorithm.values() : WireProtocol.values());
    List<String> listed =
        Splitter.on(',')
            .trimResults()
            .splitToList(Ascii.toUpperCase(value.replaceFirst("^\\^", "")));
    for (String word : listed) {
      if (all.stream().noneMatch(each -> each.name().equals(word))
          && !(ofAlgorithm && OTHER_ALGORITHMS.contains(word))) {
        throw new BadInputException(
            name
                + ": expected a list of "
                + (ofAlgorithm ? "Ring and Tree" : "LL, LL128 and Simple")
                + ", or one after ^, not "
                + Names.quote(value));
      }
    }
    List<Enum<?>> out =
        all.stream().filter(each -> listed.contains(each.name()) == value.startsWith("^")).toList();
    if (op.isPointToPoint()) {
      notices.add(name + " has no effect on sends and receives");
    } else if (out.size() == all.size()) {
      throw new BadInputException(
          name
              + ": "
              + Names.quote(value)
              + " leaves nothing that is simulated; NVLS, CollNet and PAT are not");
    } else if (op != Operation.ALL_REDUCE && out.contains(Algorithm.RING)) {
      throw new BadInputException(name + ": " + TestLine.program(op) + " has only the ring");
    } else {
      excluded.addAll(out);
    }
  }

  private void set(String name, String key, Object value) {
    keys.put(key, JsonReader.argument(value.toString(), name, key));
  }

  private static int channels(String name, String value) {
    return Ints.constrainToRange(number(name, value), 1, CollectiveSpec.MAX_CHANNELS);
  }

  private static int number(String name, String value) {
    Integer number = Ints.tryParse(value);
    if (number == null || number < 0) {
      throw new BadInputException(name + ": expected a whole number, not " + Names.quote(value));
    }
    return number;
  }
}
