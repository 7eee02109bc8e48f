package org.hcasim.lab.verdict.wording;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.Finding;

/**
 * What a workload calls the settings of its queues. Findings are written with the keys of a
 * built-in workload. A program has no such keys, so it is told what to set in its verbs calls.
 */
public enum Vocabulary {
  LIBIBVERBS("a real program", Setting::inC),
  JAVA("a Java workload", Setting::inJava),
  KEYS("a built-in workload", Setting::key);

  private record Setting(String key, String inJava, String inC) {
    static Setting ofQp(String key, String inJava, String inC) {
      return new Setting("qp." + key, "the QP's " + inJava, "the QP's " + inC);
    }

    /** Its name in Java too, since a real program's calls pass through the Java verbs. */
    Pattern names() {
      return Pattern.compile(
          "(?<![\\w.])(" + Pattern.quote(key) + "|" + Pattern.quote(inJava) + ")\\b");
    }
  }

  private static final List<Setting> SETTINGS =
      List.of(
          Setting.ofQp("type", "type", "qp_type"),
          Setting.ofQp("path_mtu", "pathMtuBytes", "path_mtu"),
          Setting.ofQp("sl", "serviceLevel", "ah_attr.sl"),
          Setting.ofQp("static_rate", "staticRate", "ah_attr.static_rate"),
          Setting.ofQp("timeout", "timeout", "timeout"),
          Setting.ofQp("retry_cnt", "retryCount", "retry_cnt"),
          Setting.ofQp("rnr_retry", "rnrRetry", "rnr_retry"),
          Setting.ofQp("min_rnr_timer", "minRnrTimer", "min_rnr_timer"),
          Setting.ofQp("max_rd_atomic", "maxRdAtomic", "max_rd_atomic"),
          new Setting(
              "cq.entries",
              "the entries argument of createCq",
              "the cqe argument of ibv_create_cq"),
          new Setting("receiver.depth", "the receive queue's size", "the receive queue's size"));

  private final String speaker;

  @SuppressWarnings("ImmutableEnumChecker") // An accessor.
  private final Function<Setting, String> name;

  Vocabulary(String speaker, Function<Setting, String> name) {
    this.speaker = speaker;
    this.name = name;
  }

  public String reword(String text) {
    return reword(text, name);
  }

  public Finding reword(Finding finding) {
    return reword(finding, Set.of(this));
  }

  /** For a finding that may be about a workload with any of these vocabularies. */
  public static Finding reword(Finding finding, Set<Vocabulary> used) {
    List<Vocabulary> all = used.stream().sorted().toList();
    return new Finding(
        finding.kind(), finding.timePs(), reword(finding.text(), each -> inAll(each, all)));
  }

  private static String reword(String text, Function<Setting, String> name) {
    for (Setting each : SETTINGS) {
      text = each.names().matcher(text).replaceAll(Matcher.quoteReplacement(name.apply(each)));
    }
    return text;
  }

  private static String inAll(Setting setting, List<Vocabulary> all) {
    String others =
        all.stream()
            .skip(1)
            .map(each -> each.name.apply(setting) + " in " + each.speaker)
            .collect(joining(", "));
    return all.get(0).name.apply(setting) + (others.isEmpty() ? "" : " (" + others + ")");
  }
}
