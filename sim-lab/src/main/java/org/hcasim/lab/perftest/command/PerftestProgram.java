package org.hcasim.lab.perftest.command;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/** One of {@code ib_{write,read,send,atomic}_{bw,lat}}. */
public record PerftestProgram(Verb verb, boolean measuresLatency) {
  /** What the program posts. */
  public enum Verb {
    WRITE,
    READ,
    SEND,
    ATOMIC;

    public boolean isReadOrAtomic() {
      return this == READ || this == ATOMIC;
    }
  }

  /** The program that a word of a command line names, with or without its folder. */
  public static @Nullable PerftestProgram find(String word) {
    String name = Ascii.toLowerCase(word.substring(word.lastIndexOf('/') + 1));
    return all().stream().filter(p -> p.name().equals(name)).findFirst().orElse(null);
  }

  static PerftestProgram named(String word) {
    PerftestProgram program = find(word);
    if (program == null) {
      throw new BadInputException(
          Names.unknown(
              "perftest program", word, all().stream().map(PerftestProgram::name).toList()));
    }
    return program;
  }

  public String name() {
    return "ib_" + Names.of(verb) + (measuresLatency ? "_lat" : "_bw");
  }

  private static List<PerftestProgram> all() {
    List<PerftestProgram> programs = new ArrayList<>();
    for (Verb verb : Verb.values()) {
      programs.add(new PerftestProgram(verb, false));
      programs.add(new PerftestProgram(verb, true));
    }
    return programs;
  }
}
