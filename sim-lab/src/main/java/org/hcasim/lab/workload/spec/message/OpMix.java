package org.hcasim.lab.workload.spec.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.util.EnumMap;
import java.util.Map;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;

/** One operation, or several with their shares, as in <code>{"read": 7, "write": 3}</code>. */
public record OpMix(ImmutableMap<Op, Double> shares) implements CustomSyntax {
  public static OpMix of(Op op) {
    return new OpMix(ImmutableMap.of(op, 1.0));
  }

  public static OpMix read(Input input) {
    if (!input.isObject()) {
      return of(Params.bind(Op.class, input));
    }
    Map<Op, Double> shares = new EnumMap<>(Op.class);
    Input known = input.withKnownKeys(Params.constantNames(Op.class));
    for (Op op : Op.values()) {
      Input share = known.get(Names.of(op));
      if (share != null && Weights.read(share) > 0) {
        shares.put(op, Weights.read(share));
      }
    }
    if (shares.isEmpty()) {
      throw input.error("give at least one operation a share above 0");
    }
    return shares.size() == 1
        ? of(shares.keySet().iterator().next())
        : new OpMix(ImmutableMap.copyOf(shares));
  }

  @Override
  public JsonNode toJson() {
    return Params.toJson(shares.size() == 1 ? shares.keySet().iterator().next() : shares);
  }
}
