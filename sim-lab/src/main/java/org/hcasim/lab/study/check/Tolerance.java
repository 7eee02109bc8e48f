package org.hcasim.lab.study.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.study.compare.Change;

/**
 * How far the values under a path may move from their baseline.
 *
 * @param path covers all that lies below it; a step of {@code *} stands for any key
 * @param margin a percentage, an amount in the value's unit, or {@code any}
 */
public record Tolerance(String path, String margin) {
  /** Runs repeat exactly, so by default every difference is a change. */
  static final Tolerance EXACT = new Tolerance("*", "0%");

  private static final String ANY = "any";

  public Tolerance {
    path = path.strip();
    margin = margin.strip();
    if (KeyPath.steps(path).isEmpty()) {
      throw new BadInputException("a tolerance needs a path, such as workloads.*.gbps");
    }
    if (!margin.equalsIgnoreCase(ANY) && amount(path, margin).signum() < 0) {
      throw new BadInputException("a tolerance cannot be negative");
    }
  }

  /** A baseline has {@code LIST.mean_FIELD} for the mean of that field over a long list. */
  private static BigDecimal amount(String path, String margin) {
    String inList = path.replaceFirst("\\.mean_(\\w+)$", ".0.$1");
    return Expectation.amount(ResultSchema.find(inList) == null ? path : inList, margin);
  }

  /** Reads {@code 2%} or {@code PATH=2%}. */
  public static Tolerance parse(String argument) {
    return BadInputException.at("--tolerance " + Names.quote(argument), () -> of(argument));
  }

  private static Tolerance of(String argument) {
    int equals = argument.lastIndexOf('=');
    if (equals < 0 && !argument.strip().endsWith("%")) {
      throw new BadInputException("write a percentage such as 2%, or PATH=MARGIN");
    }
    return new Tolerance(
        equals < 0 ? "*" : argument.substring(0, equals), argument.substring(equals + 1));
  }

  boolean covers(String field) {
    return KeyPath.covers(path, field);
  }

  /** Where numbers may move, so may those quoted in a sentence, and the digest of a series. */
  boolean allows(Change change) {
    if (margin.equalsIgnoreCase(ANY)) {
      return true;
    }
    BigDecimal amount = amount(path, margin);
    if (change.isNumeric()) {
      BigDecimal before = change.before().decimalValue();
      BigDecimal allowed = margin.endsWith("%") ? amount.multiply(before.abs()) : amount;
      return change.after().decimalValue().subtract(before).abs().compareTo(allowed) <= 0;
    }
    String field = change.path().substring(change.path().lastIndexOf('.') + 1);
    return amount.signum() > 0
        && change.before().isTextual()
        && change.after().isTextual()
        && (field.equals(Baseline.DIGEST)
            || (field.equals("text") && words(change.before()).equals(words(change.after()))));
  }

  private static List<String> words(JsonNode sentence) {
    return Splitter.onPattern("\\d[\\d.,]*").splitToList(sentence.asText());
  }
}
