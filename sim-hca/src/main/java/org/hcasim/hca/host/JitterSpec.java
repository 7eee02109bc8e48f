package org.hcasim.hca.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import org.hcasim.core.Time;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;

/** The random delays of a host. They only ever add time. */
public record JitterSpec(
    @Param(
            key = "noise",
            unit = Unit.TIME,
            byDefault = "0ns",
            min = "0ns",
            max = "1ms",
            doc =
                "The mean of an exponential delay before a waiting thread sees a completion or a write.")
        long noisePs,
    @Param(
            key = "stall",
            unit = Unit.TIME,
            byDefault = "0ns",
            min = "0ns",
            max = "1s",
            doc =
                "The mean length of a stall, in which the host's threads and payload DMA stop. Lengths are drawn from an exponential distribution.")
        long stallPs,
    @Param(
            key = "stall_interval",
            unit = Unit.TIME,
            byDefault = "1ms",
            min = "1us",
            max = "60s",
            doc = "The mean time from the end of one stall to the start of the next.")
        long stallIntervalPs)
    implements CustomSyntax {

  public static final JitterSpec NONE = new JitterSpec(0, 0, Time.MS);

  private static final ImmutableMap<String, JitterSpec> NAMED =
      ImmutableMap.of(
          "none", NONE,
          "quiet", new JitterSpec(45 * Time.NS, 2500 * Time.NS, Time.MS),
          "busy", new JitterSpec(150 * Time.NS, 8 * Time.US, Time.MS / 2));

  public JitterSpec {
    BadKeyException.check(stallPs <= stallIntervalPs, "stall", "must not be above stall_interval");
  }

  public static JitterSpec read(Input input) {
    if (input.isObject()) {
      return Params.bindKeys(JitterSpec.class, input);
    }
    String name = Names.match(input.text(), NAMED.keySet());
    if (name == null) {
      throw input.error(Names.unknown("jitter", input.text(), NAMED.keySet()));
    }
    return requireNonNull(NAMED.get(name));
  }

  @Override
  public JsonNode toJson() {
    return NAMED.entrySet().stream()
        .filter(named -> named.getValue().equals(this))
        .<JsonNode>map(named -> TextNode.valueOf(named.getKey()))
        .findFirst()
        .orElseGet(() -> Params.keysToJson(this));
  }

  public boolean isOn() {
    return noisePs > 0 || stallPs > 0;
  }
}
