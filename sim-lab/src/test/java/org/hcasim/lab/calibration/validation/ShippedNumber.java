package org.hcasim.lab.calibration.validation;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A fitted number, and its place in the sources. It is replaced in the text, so that the file keeps
 * its layout and its notes.
 *
 * @param lead a pattern for the text just before the number
 */
record ShippedNumber(String file, String name, String lead, String value) {
  static ShippedNumber ofKey(String file, String key, String value) {
    return new ShippedNumber(file, key, "\"" + key + "\": \"?", value);
  }

  static ShippedNumber ofDefault(String file, String key, String value) {
    return new ShippedNumber(file, key, "key = \"" + key + "\",[^\"]*byDefault = \"", value);
  }

  static ShippedNumber ofConstant(String file, String constant, String value) {
    return new ShippedNumber(file, constant, "double " + constant + " = ", value);
  }

  String writtenInto(String text) {
    List<MatchResult> places = Pattern.compile(lead + "([\\w.]+)").matcher(text).results().toList();
    checkState(places.size() == 1, "%s gives %s %s times", file, name, places.size());
    return text.substring(0, places.get(0).start(1)) + value + text.substring(places.get(0).end(1));
  }
}
