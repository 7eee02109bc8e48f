package org.hcasim.lab.workload.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import java.util.EnumMap;
import java.util.Map;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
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
    input
        .withKnownKeys(Params.constantNames(Op.class))
        .members()
        .forEach(
            (name, share) -> {
              double weight = share.isNull() ? 0 : Weights.read(share);
              if (weight > 0) {
                shares.put(Op.values()[Params.constantNames(Op.class).indexOf(name)], weight);
              }
            });
    if (shares.isEmpty()) {
      throw input.error("give at least one operation a share above 0");
    }
    return shares.size() == 1
        ? of(Iterables.getOnlyElement(shares.keySet()))
        : new OpMix(ImmutableMap.copyOf(shares));
  }

  @Override
  public JsonNode toJson() {
    return Params.toJson(shares.size() == 1 ? Iterables.getOnlyElement(shares.keySet()) : shares);
  }
}
