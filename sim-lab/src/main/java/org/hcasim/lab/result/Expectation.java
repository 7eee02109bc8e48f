package org.hcasim.lab.result;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatField.Shape;
import org.hcasim.core.stat.StatUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one field of a result should be: a value, between bounds, or near a number.
 *
 * @param written the expectation as the scenario has it
 * @param wanted the same in words, such as {@code from 90 to 92.6}
 */
public record Expectation(
    String path, Input written, String wanted, @Nullable BigDecimal min, @Nullable BigDecimal max) {

  /**
   * An expectation checked against a result. {@code actual} is null if the result lacks the field.
   */
  public record Check(Expectation expectation, @Nullable JsonNode actual, boolean met) {
    /** Such as {@code workloads.bulk.gbps is 88.1, expected from 90 to 92.6}. */
    public String text() {
      return expectation.path()
          + " is "
          + (actual == null ? "absent" : JsonText.bare(actual) + asTime(actual))
          + ", expected "
          + expectation.wanted();
    }

    /** A result holds nanoseconds, and a bound is seldom written in those. */
    private String asTime(JsonNode value) {
      StatField field = ResultSchema.find(expectation.path());
      return value.isNumber() && field != null && field.unit() == StatUnit.NS
          ? " (" + Format.nanoseconds(value.asDouble()) + ")"
          : "";
    }
  }

  /** Refuses an expectation that no result of the scenario could meet. */
  public static Expectation read(ResultSchema schema, String path, Input written) {
    StatField field = written.placing(() -> schema.field(path));
    if (!schema.isSingleValue(path)) {
      throw written.error(
          "this field of the result is not a single value" + schema.numbersBelow(path));
    } else if (field.shape() == Shape.TEXT && written.isObject()) {
      throw written.error("this field of the result is not a number");
    } else if (field.type().isEnum()) {
      Params.bind(field.type(), written);
    } else if (field.shape() == Shape.NUMBER && !written.isObject()) {
      amount(path, written);
    }
    return written.isObject()
        ? range(path, written)
        : new Expectation(path, written, written.text(), null, null);
  }

  private static Expectation range(String path, Input written) {

    Input keys = written.withKnownKeys(List.of("min", "max", "near", "within"));
    Input min = keys.get("min");
    Input max = keys.get("max");
    if (min == null && max == null) {
      return near(path, keys);
    }
    if (keys.get("near") != null || keys.get("within") != null) {
      throw written.error("give min and max, or near and within, but not both");
    }
    BigDecimal low = min == null ? null : amount(path, min);
    BigDecimal high = max == null ? null : amount(path, max);
    if (low != null && high != null && low.compareTo(high) > 0) {
      throw written.error("min is above max, so nothing can meet this");
    }
    String from = min == null ? "" : (max == null ? "at least " : "from ") + min.text();
    String to = max == null ? "" : (min == null ? "at most " : " to ") + max.text();
    return new Expectation(path, written, from + to, low, high);
  }

  private static Expectation near(String path, Input keys) {
    Input near = keys.require("near");
    Input within = keys.require("within");
    BigDecimal centre = amount(path, near);
    BigDecimal margin =
        within.text().endsWith("%")
            ? within.amount(Unit.FRACTION).multiply(centre.abs())
            : amount(path, within);
    if (margin.signum() < 0) {
      throw within.error("must not be negative");
    }
    return new Expectation(
        path,
        keys,
        near.text() + " within " + within.text(),
        centre.subtract(margin),
        centre.add(margin));
  }

  private static BigDecimal amount(String path, Input value) {
    return value.placing(() -> amount(path, value.text()));
  }

  /**
   * A number in the unit of the field at a path: {@code 5us} is 5000 for a time. A step of {@code
   * *} stands for any name.
   */
  public static BigDecimal amount(String path, String text) {
    if (text.isEmpty() || !Character.isLetter(text.charAt(text.length() - 1))) {
      return Unit.FRACTION.parse(text);
    }
    StatField field = ResultSchema.find(path);
    if (KeyPath.covers("workloads.*.metrics", path)
        && text.matches("[\\d.]++ ?\\p{L}[\\p{L}/]*+")) {
      throw new BadInputException(
          "a metric has no unit; give the number alone, as the program prints it, not "
              + Names.quote(text));
    }
    return (field != null ? field : ResultSchema.anyNames().field(path)).unit().parse(text);
  }

  /**
   * Checks the result against this expectation.
   *
   * @throws BadInputException if a completed run has no such field, or it could never meet this
   */
  Check check(Result result) {
    JsonNode actual = result.find(path);
    if (actual == null && result.outcome() == Outcome.COMPLETED && result.lacksField(path)) {
      throw written.error(result.whyMissing(path));
    }
    return new Check(this, actual, actual != null && isMetBy(actual));
  }

  private boolean isMetBy(JsonNode actual) {
    if (actual.isContainerNode() || (written.isObject() && !actual.isNumber())) {
      throw written.error(
          "this field of the result is not "
              + (written.isObject() ? "a number" : "a single value"));
    }
    if (!actual.isNumber()) {
      return Names.match(wanted, List.of(actual.asText())) != null;
    }
    BigDecimal number = actual.decimalValue();
    if (!written.isObject()) {
      return number.compareTo(amount(path, written)) == 0;
    }
    return (min == null || number.compareTo(min) >= 0)
        && (max == null || number.compareTo(max) <= 0);
  }
}
