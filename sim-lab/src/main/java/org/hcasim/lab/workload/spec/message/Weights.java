package org.hcasim.lab.workload.spec.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;

/** The relative shares of a mix. */
final class Weights {
  private static final double MAX_WEIGHT = 1e15;

  private Weights() {}

  static double read(Input input) {
    double weight = input.amount(Unit.FRACTION).doubleValue();
    if (weight < 0 || weight > MAX_WEIGHT) {
      throw input.error("a share must be from 0 to 1e15, such as 3, 0.25 or 25%");
    }
    return weight;
  }

  /** Whether an object has a distribution's keys, and not amounts with their shares. */
  static boolean namesKeys(Input object) {
    return object.members().keySet().stream().anyMatch(key -> key.matches("\\s*\\p{Alpha}.*"));
  }

  /** Reads amounts with their shares. A lone amount gets the share 1. */
  static ImmutableSortedMap<Long, Double> byAmount(
      Input object, ToLongFunction<Input> amountOf, String noun, String example) {
    TreeMap<Long, Double> shares = new TreeMap<>();
    for (Map.Entry<String, Input> entry : object.members().entrySet()) {
      Input share = entry.getValue();
      long amount =
          amountOf.applyAsLong(share.replacedBy(JsonNodeFactory.instance.textNode(entry.getKey())));
      double weight = share.isNull() ? 0 : read(share);
      if (weight > 0 && shares.put(amount, weight) != null) {
        throw share.error("this " + noun + " is listed twice; keep one");
      }
    }
    if (shares.isEmpty()) {
      throw object.error("give at least one " + noun + " a share above 0, as in " + example);
    }
    return shares.size() == 1
        ? ImmutableSortedMap.of(shares.firstKey(), 1.0)
        : ImmutableSortedMap.copyOf(shares);
  }

  static JsonNode toJson(ImmutableSortedMap<Long, Double> shares, Unit unit) {
    if (shares.size() == 1) {
      return Params.toJson(shares.firstKey(), unit);
    }
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    shares.forEach((amount, share) -> object.put(unit.format(amount), share));
    return object;
  }
}
