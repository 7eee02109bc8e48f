package org.hcasim.lab.nccl;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Pattern;

/** Finds NCCL's variables as shells, launchers and NCCL's own log spell them. */
final class NcclVariables {
  static final String LOGGED = " set by environment to ";

  /** A value ends before the next name of Slurm's {@code --export=A=1,B=2}. */
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:-g?env (NCCL_\\w{1,60}) |\\b(NCCL_\\w{1,60})(?:=|"
              + LOGGED
              + "))[\"']?((?:(?!,\\w{1,60}=)[^\\s\"']){1,200})");

  private static final CharMatcher PUNCTUATION = CharMatcher.anyOf(".,;:)\\");

  private NcclVariables() {}

  /** Each as {@code NAME=VALUE}. */
  static List<String> in(String line) {
    return VARIABLE
        .matcher(line)
        .results()
        .map(
            each ->
                each.group(each.group(1) == null ? 2 : 1)
                    + "="
                    + PUNCTUATION.trimTrailingFrom(each.group(3)))
        .filter(each -> !each.endsWith("="))
        .toList();
  }
}
