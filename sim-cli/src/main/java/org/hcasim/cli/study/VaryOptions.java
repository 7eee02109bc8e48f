package org.hcasim.cli.study;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.study.Axis;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code --vary} and {@code --in-step}, for the commands that try several values of a key. */
@SuppressWarnings("NullAway.Init")
final class VaryOptions {
  private static final String VARY = "--vary";
  private static final String IN_STEP = "--in-step";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = VARY,
      paramLabel = "PATH=A,B,...",
      description =
          "A key and its values; 1..16, 0..100+10 and 1K..1M*2 are ranges. In PATH, * stands for every"
              + " host group or workload. May be repeated.")
  List<String> varied = new ArrayList<>();

  @Option(
      names = IN_STEP,
      paramLabel = "PATH[=A,B,...]",
      description =
          "A key that moves together with the --vary before it, through as many values of its own,"
              + " or else the same ones. May be repeated.")
  List<String> inStep = new ArrayList<>();

  List<Axis> axes() {
    Iterator<String> leaders = varied.iterator();
    Iterator<String> followers = inStep.iterator();
    List<Axis> axes = new ArrayList<>();
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      if (option.longestName().equals(VARY)) {
        axes.add(Axis.parse(leaders.next()));
      } else if (option.longestName().equals(IN_STEP)) {
        if (axes.isEmpty()) {
          throw new BadInputException(IN_STEP + " must come after the --vary that it moves with");
        }
        axes.add(axes.remove(axes.size() - 1).andInStep(followers.next()));
      }
    }
    return axes;
  }
}
