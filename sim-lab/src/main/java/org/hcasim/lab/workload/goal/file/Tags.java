package org.hcasim.lab.workload.goal.file;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each tag of a schedule a code of 32 bits. Most tags are their own code. Those of 10 digits
 * and more, which ATLAHS writes, are numbered from -2 down.
 */
final class Tags {
  private static final int FIRST_LONG = RankSchedule.ANY - 1;

  private final Map<Long, Integer> codes = new HashMap<>();
  private final List<Long> longTags = new ArrayList<>();

  /** Schedgen prints MPI's wildcard, -1, without its sign, in 32 or 64 bits. */
  int codeOf(long unsigned) {
    if (unsigned == -1 || unsigned == 0xffff_ffffL) {
      return RankSchedule.ANY;
    } else if (unsigned >= 0 && unsigned <= Integer.MAX_VALUE) {
      return (int) unsigned;
    }
    return codes.computeIfAbsent(
        unsigned,
        tag -> {
          longTags.add(tag);
          return FIRST_LONG - (longTags.size() - 1);
        });
  }

  String describe(int code) {
    if (code == RankSchedule.ANY) {
      return "any";
    }
    return Long.toUnsignedString(code >= 0 ? code : longTags.get(FIRST_LONG - code));
  }
}
